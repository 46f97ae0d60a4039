import { RateLimitError, StoreError, TokenError } from '../../store/errors.js';
import type { Audience } from '../context.js';
import { cleanLine } from '../render/untrusted.js';
import { stateWords } from '../wording/state.js';

export function explainState(error: unknown, audience: Audience): string | undefined {
  const words = audience.words(stateWords);
  if (error instanceof TokenError) return `${words.token[error.reason]} ${words.previewAgain}`;
  if (error instanceof RateLimitError) {
    const { used, limit, retryAt } = error;
    const wait = retryAt === undefined ? '' : words.roomIn(Math.ceil((retryAt - Date.now()) / 60_000));
    return `rate_limited: ${words.overLimit(used, limit)} ${wait}`.trim();
  }
  if (!(error instanceof StoreError)) return undefined;
  const { problem } = error;
  if (problem.kind === 'newer-schema') return words.newerSchema(problem.found, problem.known);
  // Its paths are the administrator's business, not a remote caller's.
  return words.unavailable(audience.caller.transport === 'stdio' ? cleanLine(problem.detail, 300) : '');
}
