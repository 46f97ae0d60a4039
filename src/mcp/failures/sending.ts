import type { Audience } from '../context.js';
import { explainState } from './state.js';

export function explainSending(error: unknown, audience: Audience): string | undefined {
  return explainState(error, audience);
}
