import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { Audience } from '../context.js';
import { createServer } from './server.js';

/** Room for 25 MB of attachments in base64. */
const MAX_REQUEST_BYTES = 48 * 1024 * 1024;
/** How long calls under way may take to finish once the client has gone. */
const GRACE = 5_000;

/** Serves one client until it closes its end or `stop` is aborted. */
export async function serveStdio(audience: Audience, stop: AbortSignal): Promise<void> {
  const calls = new Set<Promise<unknown>>();
  const server = createServer(audience, (_, call) => {
    calls.add(call);
    void call.then(() => calls.delete(call));
  });

  // The SDK copies all that it holds for every chunk that arrives, so it is given whole lines.
  const requests = new PassThrough();
  const lines = createInterface({ input: process.stdin, signal: stop });
  lines.on('line', (request) => requests.write(`${request}\n`));
  process.stdout.on('error', () => lines.close());
  server.onclose = () => lines.close();
  const closed = once(lines, 'close');
  await server.connect(
    new StdioServerTransport(requests, process.stdout, { maxBufferSize: MAX_REQUEST_BYTES }),
  );
  await closed;

  await setImmediate();
  await Promise.race([Promise.all(calls), setTimeout(GRACE, undefined, { ref: false })]);
  await setImmediate();
  await server.close();
}
