import type { Tool } from '../../tool.js';
import { bulkUpdate } from './bulk-update.js';
import { listChangesTool } from './list-changes.js';
import { undo } from './undo.js';

export const BULK_TOOLS: readonly Tool[] = [bulkUpdate, listChangesTool, undo];
