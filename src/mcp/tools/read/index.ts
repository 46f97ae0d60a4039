import type { Tool } from '../../tool.js';
import { getAttachment } from './get-attachment.js';
import { getMessage } from './get-message.js';
import { getThread } from './get-thread.js';
import { listFolders } from './list-folders.js';
import { listMessages } from './list-messages.js';
import { saveAttachment } from './save-attachment.js';
import { searchMessages } from './search-messages.js';
import { triage } from './triage.js';

export const READ_TOOLS: readonly Tool[] = [
  listFolders,
  listMessages,
  searchMessages,
  getMessage,
  getAttachment,
  getThread,
  triage,
  saveAttachment,
];
