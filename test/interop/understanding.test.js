import { understandingScenarios } from '../scenarios/understanding/index.js';
import { startCyrus } from './servers/cyrus.js';
import { startDovecot } from './servers/dovecot.js';

understandingScenarios('Dovecot', () => startDovecot());
understandingScenarios('Cyrus', () => startCyrus());
