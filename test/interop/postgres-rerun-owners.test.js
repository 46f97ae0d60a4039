// The tests of approvals, the dashboard and the Matrix bot, run again with their state in PostgreSQL.
import { keepStateInPostgres } from './servers/postgres.js';

keepStateInPostgres();
await Promise.all([
  import('../outbox/approvals.test.js'),
  import('../http/dashboard.test.js'),
  import('../http/owner-sign-in.test.js'),
  import('../http/matrix.test.js'),
]);
