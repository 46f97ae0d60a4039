import type { IncomingMessage } from 'node:http';
import { readSmallBody } from '../body.js';
import { PageRefusal } from './page.js';

export function queryOf({ url = '' }: IncomingMessage): URLSearchParams {
  const start = url.indexOf('?');
  return new URLSearchParams(start < 0 ? '' : url.slice(start));
}

/** The fields of a posted form, of at most 64 KiB. */
export async function readForm(request: IncomingMessage): Promise<URLSearchParams> {
  if (!/^application\/x-www-form-urlencoded\s*(;|$)/i.test(request.headers['content-type'] ?? '')) {
    throw new PageRefusal(415, 'Not a form', 'This address takes only the forms of its own pages.');
  }
  return new URLSearchParams((await readSmallBody(request)).toString());
}
