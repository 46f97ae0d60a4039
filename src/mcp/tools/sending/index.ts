import type { Tool } from '../../tool.js';

export const SENDING_TOOLS: readonly Tool[] = [];
