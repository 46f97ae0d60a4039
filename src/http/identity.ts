import type { IncomingMessage } from 'node:http';
import { accountsFromHeaders } from '../accounts/headers.js';
import { Caller } from '../mcp/caller.js';
import type { Service } from './exchange.js';

export interface Identity {
  /** Where the caller's mailboxes came from, for the log. */
  readonly source: 'headers' | 'configured' | 'none';
  readonly caller: Caller;
}

/**
 * Who is calling: the request's own credentials, else the configured mailboxes, else nobody. Whoever offers a
 * credential is judged by it alone, so a refused one never opens a shared mailbox.
 */
export function identify(request: IncomingMessage, { runtime, accounts, exposure }: Service): Identity {
  const own = accountsFromHeaders(request.headersDistinct, runtime.settings);
  if (own.offered) return { source: 'headers', caller: new Caller('http', own.accounts, own.refused) };
  if (exposure.admitsAnonymous && accounts.length > 0) {
    return { source: 'configured', caller: new Caller('http', accounts) };
  }
  return { source: 'none', caller: new Caller('http', []) };
}
