import { startFakeImap } from '../fakes/imap/index.js';
import { costScenarios } from '../scenarios/costs.js';

costScenarios('the fake', () => startFakeImap());
