import { after, before } from 'node:test';
import { sendingScenarios } from '../scenarios/sending.js';
import { startDovecot } from './servers/dovecot.js';
import { startSubmission } from './servers/submission.js';

let server;
let smtp;
before(async () => {
  server = await startDovecot();
  smtp = await startSubmission(server);
});
after(() => Promise.all([smtp.stop(), server.stop()]));

sendingScenarios(() => ({ server, smtp }));
