import type { Audience } from '../context.js';

export function explainFilters(_error: unknown, _audience: Audience): string | undefined {
  return undefined;
}
