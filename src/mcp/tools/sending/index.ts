import type { Tool } from '../../tool.js';
import { listSentLog } from './list-sent-log.js';
import { sendMessage } from './send-message.js';

export const SENDING_TOOLS: readonly Tool[] = [sendMessage, listSentLog];
