import type { Audience } from '../context.js';

export function explainSending(_error: unknown, _audience: Audience): string | undefined {
  return undefined;
}
