import { MODES, startFakeImap } from '../fakes/imap/index.js';
import { readingScenarios } from '../scenarios/reading.js';

for (const mode of ['dovecot', ...Object.keys(MODES)]) {
  readingScenarios(`the fake as ${mode}`, () => startFakeImap({ mode }));
}
