import { after, before, describe } from 'node:test';
import { startFakeImap } from '../fakes/imap/index.js';
import { changingScenarios, cutScenarios } from '../scenarios/changing.js';
import { draftScenarios } from '../scenarios/drafts.js';

for (const { name, cuts, ...options } of [
  { name: 'with MOVE', cuts: 'withMove' },
  { name: 'with MOVE but no UIDPLUS', without: ['UIDPLUS'] },
  { name: 'as iCloud, without MOVE', mode: 'icloud', cuts: 'withoutMove' },
  { name: 'as Gmail', mode: 'gmail' },
  { name: 'as Exchange', mode: 'exchange' },
  { name: 'as Yahoo', mode: 'yahoo' },
]) {
  describe(`the fake ${name}`, () => {
    let server;
    before(async () => (server = await startFakeImap(options)));
    after(() => server.stop());

    changingScenarios(() => server);
    draftScenarios(() => server);
    if (cuts) cutScenarios(() => server, cuts);
  });
}
