import type { Audience } from '../context.js';

export function explainChange(_error: unknown, _audience: Audience): string | undefined {
  return undefined;
}
