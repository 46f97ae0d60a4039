import type { Entry, Ledger, Likeness } from '../store/ledger.js';
import { OutboxError, type Duplicate } from './errors.js';

const KEY_LIFETIME = 24 * 60 * 60_000;

/** The caller's say in what counts as a repeat. */
export interface RepeatRules {
  readonly idempotencyKey?: string;
  /** Lets a different message follow another to the same recipients. */
  readonly allowDuplicate?: boolean;
}

/** Refuses a message that repeats one which went, or may have. */
export async function checkNotRepeated(
  ledger: Ledger,
  message: Likeness,
  { idempotencyKey, allowDuplicate }: RepeatRules,
  window: number,
): Promise<void> {
  const refuse = (sameAs: Duplicate['sameAs'], entry: Entry | undefined, period: number): void => {
    if (!entry || period === 0 || entry.startedAt + period <= Date.now()) return;
    throw new OutboxError({ kind: 'duplicate', sameAs, entry, blocksUntil: entry.startedAt + period });
  };
  const same = await ledger.lastLike(message);
  if (idempotencyKey === undefined) {
    refuse('message', same, window);
    if (!allowDuplicate) refuse('recipients', await ledger.lastTo(message.recipients), window);
    return;
  }
  refuse('key', await ledger.lastWithKey(idempotencyKey), Math.max(window, KEY_LIFETIME));
  // A retry after a lost answer is the very case in which a model makes up a new key.
  if (same?.outcome === 'unknown') refuse('message', same, window);
}
