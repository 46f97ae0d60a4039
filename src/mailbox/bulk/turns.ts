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
