// The shared service's test files, run again with their state in PostgreSQL.
import { keepStateInPostgres } from './servers/postgres.js';

keepStateInPostgres();
await Promise.all([import('../http/oauth.test.js'), import('../http/sign-in.test.js')]);
