import type { Tool } from '../../tool.js';

export const CHANGE_TOOLS: readonly Tool[] = [];
