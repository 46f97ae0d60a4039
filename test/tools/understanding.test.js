import { MODES, startFakeImap } from '../fakes/imap/index.js';
import { understandingScenarios } from '../scenarios/understanding/index.js';

for (const mode of ['dovecot', ...Object.keys(MODES)]) {
  understandingScenarios(`the fake as ${mode}`, () => startFakeImap({ mode }));
}
