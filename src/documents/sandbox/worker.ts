import { parentPort } from 'node:worker_threads';
import { Deadline } from '../deadline.js';
import { DocumentError } from '../errors.js';
import type { Answer, Job } from './messages.js';

async function perform(job: Job, deadline: Deadline): Promise<unknown> {
  if (job.kind === 'calendar') {
    const { parseCalendar } = await import('../calendar/events.js');
    return parseCalendar(job.text, job.timezone);
  }
  const { parseDocument } = await import('../parse.js');
  return parseDocument(job.bytes, job.timezone, deadline);
}

/** The libraries throw plain errors at bad input, with pieces of the file in their messages. */
function explain(error: unknown): Answer {
  if (error instanceof DocumentError) return { reason: error.reason, detail: error.detail };
  if (error instanceof Error && 'code' in error && error.code === 'ERR_MODULE_NOT_FOUND') {
    return { fault: error.message };
  }
  if (error instanceof RangeError && /string length|allocation failed/.test(error.message)) {
    return { reason: 'oversized', detail: 'memory' };
  }
  return { reason: 'corrupt' };
}

// PDF.js leaves promises of its own rejected on damage that it goes on to repair.
process.on('unhandledRejection', () => {});

parentPort?.on('message', ({ job, deadline }: { job: Job; deadline: Int32Array }) => {
  void perform(job, new Deadline(deadline))
    .then((result) => ({ result }), explain)
    .then((answer) => parentPort?.postMessage(answer));
});
