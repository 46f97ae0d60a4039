import type { Audience } from '../context.js';

export function explainFiles(_error: unknown, _audience: Audience): string | undefined {
  return undefined;
}
