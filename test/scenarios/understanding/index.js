import { after, before, describe } from 'node:test';
import { attachmentScenarios } from './attachments.js';
import { searchScenarios } from './search.js';
import { threadScenarios } from './threads.js';
import { triageScenarios } from './triage.js';

/** What must hold on every server, whatever it lacks or gets wrong. */
export function understandingScenarios(name, start) {
  describe(name, () => {
    let server;
    before(async () => (server = await start()));
    after(() => server.stop());
    for (const scenarios of [searchScenarios, threadScenarios, triageScenarios, attachmentScenarios]) {
      scenarios(() => server);
    }
  });
}
