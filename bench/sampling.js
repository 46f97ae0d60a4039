import { OURS, THEIRS, withServer } from './contenders.js';

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** The last sample, with the median of each of its numbers. Round trips are the worst seen. */
function summarize(samples) {
  const entries = Object.entries(samples.at(-1)).map(([key, last]) => {
    const values = samples.map((sample) => sample[key]);
    if (key === 'roundTrips') return [key, Math.max(...values)];
    return [key, typeof last === 'number' ? median(values) : last];
  });
  return Object.fromEntries(entries);
}

/** Takes `rounds` samples of each side by turns, so that a busy moment falls on all alike. */
export async function byTurns(rounds, sides, sample) {
  const samples = sides.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, side] of sides.entries()) samples[index].push(await sample(side));
  }
  return samples.map(summarize);
}

/** Ours and the peer, in a new process for every sample. */
export const cold = (stage, sample) =>
  byTurns(stage.rounds, [OURS, THEIRS], (contender) => withServer(contender, stage, sample));

/** Ours and the peer, each after one sample that does not count. */
export const warm = (stage, sample, flags) =>
  withServer(
    OURS,
    stage,
    (ours) =>
      withServer(THEIRS, stage, async (theirs) => {
        await byTurns(1, [ours, theirs], sample);
        return byTurns(stage.rounds, [ours, theirs], sample);
      }),
    flags,
  );
