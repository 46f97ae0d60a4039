import type { Tool } from '../tool.js';
import { BULK_TOOLS } from './bulk/index.js';
import { CHANGE_TOOLS } from './change/index.js';
import { FILTER_TOOLS } from './filters/index.js';
import { listAccounts } from './list-accounts.js';
import { READ_TOOLS } from './read/index.js';
import { SENDING_TOOLS } from './sending/index.js';
import { setDefaultAccount } from './set-default-account.js';

export const TOOLS: readonly Tool[] = [
  listAccounts,
  setDefaultAccount,
  ...READ_TOOLS,
  ...CHANGE_TOOLS,
  ...FILTER_TOOLS,
  ...BULK_TOOLS,
  ...SENDING_TOOLS,
];
