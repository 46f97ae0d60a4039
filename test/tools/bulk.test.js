import { after, before, describe } from 'node:test';
import { startFakeImap } from '../fakes/imap/index.js';
import { cutScenarios, killScenarios } from '../scenarios/bulk-interrupted.js';
import { bulkScenarios, bystanderScenarios } from '../scenarios/bulk.js';

const SERVERS = {
  'with MOVE and UIDPLUS': {},
  'without MOVE': { without: ['MOVE'] },
  'without UIDPLUS': { without: ['UIDPLUS'] },
  Gmail: { mode: 'gmail' },
};

for (const [name, options] of Object.entries(SERVERS)) {
  describe(name, () => {
    let server;
    before(async () => (server = await startFakeImap(options)));
    after(() => server.stop());

    bulkScenarios(() => server);
    if (name !== 'Gmail') bystanderScenarios(() => server);
    cutScenarios(() => server);
    killScenarios(() => server, { everyStep: false });
  });
}
