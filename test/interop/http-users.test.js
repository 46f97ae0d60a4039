import { after, before } from 'node:test';
import { httpUserScenarios } from '../scenarios/http-users.js';
import { startDovecot } from './servers/dovecot.js';

let server;
before(async () => (server = await startDovecot()));
after(() => server.stop());

httpUserScenarios(() => server);
