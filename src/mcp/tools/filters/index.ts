import type { Tool } from '../../tool.js';
import { deleteSieveScript } from './delete-sieve-script.js';
import { getSieveScript } from './get-sieve-script.js';
import { listSieveScripts } from './list-sieve-scripts.js';
import { putSieveScript } from './put-sieve-script.js';
import { setActiveSieveScript } from './set-active-sieve-script.js';
import { testSieveScript } from './test-sieve-script.js';

export const FILTER_TOOLS: readonly Tool[] = [
  listSieveScripts,
  getSieveScript,
  putSieveScript,
  setActiveSieveScript,
  deleteSieveScript,
  testSieveScript,
];
