// The child process. A parser may never yield, so it runs in a worker thread, and this thread stays free
// to watch time and memory and to notice that the parent is gone.
import { Worker } from 'node:worker_threads';
import { Deadline } from '../deadline.js';
import { MAX_HEAP_MIB, MAX_MEMORY_BYTES } from '../limits.js';
import type { Answer, Job } from './messages.js';

const WATCH_INTERVAL_MS = 20;
const OUT_OF_MEMORY: Answer = { reason: 'oversized', detail: 'memory' };

/** process.exit would wait for the worker, which cannot be interrupted while it is in native code. */
function die(): void {
  process.kill(process.pid, 'SIGKILL');
}

let answered = 0;
let dying = false;

/** Earlier jobs may have left their mark, so only a first one is blamed. The parent tries any other again. */
function giveUp(answer: Answer): void {
  if (dying) return;
  dying = true;
  if (answered === 0) process.send?.(answer, die);
  else die();
}

function watch(deadline: Deadline): void {
  if (process.memoryUsage.rss() > MAX_MEMORY_BYTES) giveUp(OUT_OF_MEMORY);
  else if (deadline.ignored) giveUp({ reason: 'timeout' });
}

function perform(worker: Worker, [job, ...later]: readonly Job[]): void {
  if (!job) process.exit();
  const deadline = new Deadline();
  const watcher = setInterval(() => watch(deadline), WATCH_INTERVAL_MS);
  worker.once('message', (answer: Answer) => {
    if (dying) return;
    clearInterval(watcher);
    answered++;
    process.send?.(answer, () => perform(worker, later));
  });
  worker.postMessage({ job, deadline: deadline.shared });
}

process.once('disconnect', die);
process.once('message', (jobs: Job[]) => {
  const worker = new Worker(new URL('worker.js', import.meta.url), {
    resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MIB },
  });
  worker.once('error', (error: NodeJS.ErrnoException) => {
    giveUp(error.code === 'ERR_WORKER_OUT_OF_MEMORY' ? OUT_OF_MEMORY : { fault: error.code ?? error.name });
  });
  perform(worker, jobs);
});
