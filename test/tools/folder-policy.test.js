import { after, before, describe } from 'node:test';
import { folderPolicyScenarios } from '../scenarios/folder-policy.js';
import { startFakeFilters } from '../support/filters.js';

for (const mode of ['dovecot', 'gmail']) {
  describe(mode, () => {
    let server;
    before(async () => (server = await startFakeFilters({ imap: { mode } })));
    after(() => server.stop());

    folderPolicyScenarios(() => server);
  });
}
