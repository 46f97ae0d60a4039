import { fork } from 'node:child_process';
import { DocumentError } from '../errors.js';
import { MAX_ELAPSED_MS, MAX_PROCESSES } from '../limits.js';
import type { Answer, Job } from './messages.js';
import { Slots } from './slots.js';

const slots = new Slots(MAX_PROCESSES);

/** Runs one job in a process of its own, which is gone by the time that this settles. */
export async function runInChild<Result>(job: Job, signal: AbortSignal | undefined): Promise<Result> {
  // A mistaken zone is the caller's RangeError, and must not be blamed on the file.
  new Intl.DateTimeFormat('en', { timeZone: job.timezone });

  const answer = await slots.run(() => ask<Result>(job, signal), signal);
  signal?.throwIfAborted();
  if ('result' in answer) return answer.result;
  if ('reason' in answer) throw new DocumentError(answer.reason, answer.detail);
  throw new Error(`The document reader failed: ${answer.fault}`);
}

function ask<Result>(job: Job, signal: AbortSignal | undefined): Promise<Answer<Result>> {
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
    let answer: Answer<Result> | undefined;
    const deadline = setTimeout(() => {
      answer ??= { reason: 'timeout' };
      child.kill('SIGKILL');
    }, MAX_ELAPSED_MS);

    child.on('message', (message) => (answer ??= message as Answer<Result>));
    child.on('error', (error) => (answer ??= { fault: error.message }));
    child.on('close', (code, killedBy) => {
      clearTimeout(deadline);
      resolve(answer ?? explainDeath(code, killedBy));
    });
    // A write fails only if the child has died, which 'close' reports.
    if (child.connected) child.send(job, () => {});
  });
}

/** V8 aborts when it cannot allocate, and the kernel kills when it cannot. */
function explainDeath(code: number | null, killedBy: NodeJS.Signals | null): Answer<never> {
  const outOfMemory = killedBy === 'SIGABRT' || killedBy === 'SIGTRAP' || killedBy === 'SIGKILL';
  return outOfMemory
    ? { reason: 'oversized', detail: 'memory' }
    : { fault: `it ended with ${killedBy ?? code}` };
}
