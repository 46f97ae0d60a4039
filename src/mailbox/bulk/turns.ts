import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { BulkError } from './errors.js';
import type { BulkJournal } from './records.js';

/** How long the undo of a process that has died holds up the next. */
const CLAIM_LIFETIME = 15_000;
const CLAIM_POLL = 200;

const lastTurns = new Map<string, Promise<unknown>>();

/** Within one process, a change and its undos run one after another. Take the turn before a connection. */
export async function inTurn<T>(changeId: string, work: () => Promise<T>): Promise<T> {
  const turn = (lastTurns.get(changeId) ?? Promise.resolve()).then(work, work);
  lastTurns.set(changeId, turn);
  try {
    return await turn;
  } finally {
    if (lastTurns.get(changeId) === turn) lastTurns.delete(changeId);
  }
}

/**
 * Runs an undo while no other process runs one of the same change: without MOVE, both would copy its messages.
 * `confirm` throws if the claim has lapsed and another process has taken it.
 */
export async function withUndoClaim(
  journal: BulkJournal,
  changeId: string,
  signal: AbortSignal,
  work: (confirm: () => Promise<void>) => Promise<void>,
): Promise<void> {
  const claimant = randomUUID();
  while (!(await journal.claimUndo(changeId, claimant, CLAIM_LIFETIME))) {
    if (!(await journal.find(changeId))) throw new BulkError({ kind: 'change-unknown' });
    await sleep(CLAIM_POLL);
    signal.throwIfAborted();
  }
  const renew = (): Promise<boolean> => journal.renewUndo(changeId, claimant, CLAIM_LIFETIME);
  // A failure to renew or release only lets the claim lapse.
  const renewal = setInterval(() => void renew().catch(() => false), CLAIM_LIFETIME / 5);
  try {
    await work(async () => {
      if (!(await renew())) throw new BulkError({ kind: 'overtaken' });
    });
  } finally {
    clearInterval(renewal);
    await journal.releaseUndo(changeId, claimant).catch(() => undefined);
  }
}
