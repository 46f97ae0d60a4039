// The child process. A parser may never yield, so it runs in a worker thread, and this thread stays free
// to watch time and memory and to notice that the parent is gone.
import { Worker } from 'node:worker_threads';
import { Deadline } from '../deadline.js';
import { MAX_HEAP_MIB, MAX_MEMORY_BYTES } from '../limits.js';
import type { Answer } from './messages.js';

const WATCH_INTERVAL_MS = 20;
const OUT_OF_MEMORY: Answer = { reason: 'oversized', detail: 'memory' };

/** process.exit would wait for the worker, which cannot be interrupted while it is in native code. */
function die(): void {
  process.kill(process.pid, 'SIGKILL');
}

function giveUp(answer: Answer): void {
  process.send?.(answer, die);
}

function watch(deadline: Deadline): void {
  if (process.memoryUsage.rss() > MAX_MEMORY_BYTES) giveUp(OUT_OF_MEMORY);
  else if (deadline.ignored) giveUp({ reason: 'timeout' });
}

process.once('disconnect', die);
process.once('message', (job) => {
  const deadline = new Deadline();
  const watcher = setInterval(watch, WATCH_INTERVAL_MS, deadline);
  const worker = new Worker(new URL('worker.js', import.meta.url), {
    workerData: { job, deadline: deadline.shared },
    resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MIB },
  });
  worker.once('message', (answer: Answer) => {
    clearInterval(watcher);
    process.send?.(answer, () => process.exit());
  });
  worker.once('error', (error: NodeJS.ErrnoException) => {
    giveUp(error.code === 'ERR_WORKER_OUT_OF_MEMORY' ? OUT_OF_MEMORY : { fault: error.code ?? error.name });
  });
});
