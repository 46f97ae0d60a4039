import { costScenarios } from '../scenarios/costs.js';
import { startCyrus } from './servers/cyrus.js';
import { startDovecot } from './servers/dovecot.js';

costScenarios('Dovecot', () => startDovecot());
costScenarios('Cyrus', () => startCyrus());
