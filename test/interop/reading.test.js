import { readingScenarios } from '../scenarios/reading.js';
import { startCyrus } from './servers/cyrus.js';
import { startDovecot } from './servers/dovecot.js';

readingScenarios('Dovecot', () => startDovecot());
readingScenarios('Dovecot without SORT', () =>
  startDovecot({ without: ['SORT', 'ESORT', 'ESEARCH', 'LIST-STATUS'] }),
);
readingScenarios('Cyrus', () => startCyrus(), { refusesClearText: true });
