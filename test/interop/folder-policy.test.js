import { after, before } from 'node:test';
import { folderPolicyScenarios } from '../scenarios/folder-policy.js';
import { startDovecot } from './servers/dovecot.js';

let server;
before(async () => (server = await startDovecot()));
after(() => server.stop());

folderPolicyScenarios(() => server);
