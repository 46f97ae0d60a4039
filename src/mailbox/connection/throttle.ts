// Microsoft 365 answers any command, a login too, with a BAD that says how long to stay away.
import { MailboxError } from '../errors.js';
import type { Traits } from './traits.js';

const LONGEST_THROTTLE = 15 * 60_000;

/** The milliseconds that a refusal asks for, if it is a throttling one. */
export function requestedPause(refusal: string): number | undefined {
  const backoff = /throttled\. Suggested Backoff Time: (\d+)/i.exec(refusal)?.[1];
  return backoff === undefined ? undefined : Math.min(Number(backoff), LONGEST_THROTTLE);
}

export function throttled(pause: number): MailboxError {
  return new MailboxError({ kind: 'throttled', seconds: Math.ceil(pause / 1000) });
}

export function checkNotThrottled({ throttledUntil }: Traits): void {
  const pause = throttledUntil - Date.now();
  if (pause > 0) throw throttled(pause);
}
