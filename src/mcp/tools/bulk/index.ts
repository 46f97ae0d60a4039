import type { Tool } from '../../tool.js';

export const BULK_TOOLS: readonly Tool[] = [];
