import type { Tool } from '../../tool.js';

export const FILTER_TOOLS: readonly Tool[] = [];
