// The few HTTP requests that accounts need. `fetch` would do, if it could be given `--ca-file`.
import { once } from 'node:events';
import http, { type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import https from 'node:https';
import { trusting } from '../protocol/trust.js';
import { codeOf } from './errors.js';

const MAX_BYTES = 256 * 1024;

export interface WebOptions {
  readonly ca: string | undefined;
  /** Milliseconds for the whole exchange. */
  readonly timeout: number;
  readonly headers?: OutgoingHttpHeaders;
}

export interface WebAnswer {
  readonly status: number;
  readonly location: string | undefined;
  readonly text: string;
}

/** No answer came. The message is the system's error code, or a few words of ours. */
export class WebError extends Error {
  override readonly name = 'WebError';
}

/** A GET, or with a `form` a POST. No redirect is followed, so a form goes only where it was addressed. */
export async function request(
  url: URL,
  { ca, timeout, headers }: WebOptions,
  form?: URLSearchParams,
): Promise<WebAnswer> {
  const signal = AbortSignal.timeout(timeout);
  const posting = form && {
    method: 'POST',
    headers: { accept: 'application/json', 'content-type': 'application/x-www-form-urlencoded' },
  };
  const options = { ...posting, headers: { ...posting?.headers, ...headers }, signal, ca: trusting(ca) };
  const sent = (url.protocol === 'http:' ? http : https).request(url, options);
  // Once the answer has begun, reading it reports the same failure.
  sent.on('error', () => undefined).end(form?.toString());
  try {
    const [answer] = (await once(sent, 'response')) as [IncomingMessage];
    return { status: answer.statusCode ?? 0, location: answer.headers.location, text: await textOf(answer) };
  } catch (error) {
    if (error instanceof WebError) throw error;
    throw new WebError(signal.aborted ? 'timeout' : codeOf(error));
  } finally {
    sent.destroy();
  }
}

async function textOf(answer: AsyncIterable<Buffer>): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of answer) {
    size += chunk.length;
    if (size > MAX_BYTES) throw new WebError('an answer of over 256 KiB');
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}
