import type { Tool } from '../../tool.js';
import { createDraft } from './create-draft.js';
import { createFolder } from './create-folder.js';
import { deleteMessage } from './delete-message.js';
import { markMessage } from './mark-message.js';
import { moveMessage } from './move-message.js';

export const CHANGE_TOOLS: readonly Tool[] = [
  markMessage,
  moveMessage,
  deleteMessage,
  createFolder,
  createDraft,
];
