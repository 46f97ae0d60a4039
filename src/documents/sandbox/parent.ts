import { fork } from 'node:child_process';
import { DocumentError } from '../errors.js';
import { MAX_ELAPSED_MS, MAX_PROCESSES } from '../limits.js';
import type { Answer, Job } from './messages.js';
import { Slots } from './slots.js';

const slots = new Slots(MAX_PROCESSES);

/** Runs one job in a process of its own, which is gone by the time that this settles. */
export async function runInChild<Result>(job: Job, signal: AbortSignal | undefined): Promise<Result> {
  const [outcome] = await runEachInChild<Result>([job], signal);
  if (outcome instanceof DocumentError) throw outcome;
  return outcome as Result;
}

/** Runs jobs one after another, each with its own limits, and starts a new process only when one has died. */
export async function runEachInChild<Result>(
  jobs: readonly Job[],
  signal: AbortSignal | undefined,
): Promise<(Result | DocumentError)[]> {
  // A mistaken zone is the caller's RangeError, and must not be blamed on the file.
  for (const timeZone of new Set(jobs.map((job) => job.timezone)))
    new Intl.DateTimeFormat('en', { timeZone });

  const answers: Answer<Result>[] = [];
  while (answers.length < jobs.length) {
    answers.push(...(await slots.run(() => ask<Result>(jobs.slice(answers.length), signal), signal)));
    signal?.throwIfAborted();
  }
  return answers.map((answer) => {
    if ('result' in answer) return answer.result;
    if ('reason' in answer) return new DocumentError(answer.reason, answer.detail);
    throw new Error(`The document reader failed: ${answer.fault}`);
  });
}

/** Answers the first job, and as many more as the process lives for. */
function ask<Result>(jobs: readonly Job[], signal: AbortSignal | undefined): Promise<Answer<Result>[]> {
  signal?.throwIfAborted();
  const child = fork(new URL('child.js', import.meta.url), {
    // The server's environment holds secrets, and its stdout carries the protocol.
    env: {},
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    execArgv: ['--disallow-code-generation-from-strings'],
    serialization: 'advanced',
    killSignal: 'SIGKILL',
    signal,
  });

  return new Promise((resolve) => {
    const answers: Answer<Result>[] = [];
    let failure: Answer<Result> | undefined;
    const deadline = setTimeout(() => {
      failure ??= { reason: 'timeout' };
      child.kill('SIGKILL');
    }, MAX_ELAPSED_MS);

    child.on('message', (message) => {
      answers.push(message as Answer<Result>);
      deadline.refresh();
    });
    child.on('error', (error) => (failure ??= { fault: error.message }));
    child.on('close', (code, killedBy) => {
      clearTimeout(deadline);
      resolve(answers.length > 0 ? answers : [failure ?? explainDeath(code, killedBy)]);
    });
    // A write fails only if the child has died, which 'close' reports.
    if (child.connected) child.send(jobs, () => {});
  });
}

/** V8 aborts when it cannot allocate, and the kernel kills when it cannot. */
function explainDeath(code: number | null, killedBy: NodeJS.Signals | null): Answer<never> {
  const outOfMemory = killedBy === 'SIGABRT' || killedBy === 'SIGTRAP' || killedBy === 'SIGKILL';
  return outOfMemory
    ? { reason: 'oversized', detail: 'memory' }
    : { fault: `it ended with ${killedBy ?? code}` };
}
