import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';
import type { Account } from '../accounts/account.js';
import type { Log } from '../mcp/log.js';
import type { Runtime } from '../mcp/runtime.js';
import type { BodyBudget } from './body-budget.js';
import type { Exposure } from './exposure.js';
import type { Limits } from './limits.js';
import type { Metrics } from './metrics.js';

/** What all the requests to one server share. */
export interface Service {
  readonly runtime: Runtime;
  /** The configured mailboxes. */
  readonly accounts: readonly Account[];
  readonly exposure: Exposure;
  readonly limits: Limits;
  readonly bodies: BodyBudget;
  /** Only with `--metrics`. */
  readonly metrics: Metrics | undefined;
}

/** One request and its response. */
export interface Exchange {
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
  /** Resolves once the response has been sent, or the caller has gone. */
  readonly closed: Promise<void>;
  /** Adds the request's number to each entry. */
  readonly log: Log;
}

/** JSON-RPC 2.0 §5.1 */
export const RPC_ERRORS = { parse: -32700, invalidRequest: -32600, server: -32000 };

/** Ends a request with an HTTP error. The message is sent and logged, so it quotes nothing of the request. */
export class Refusal extends Error {
  override readonly name = 'Refusal';

  constructor(
    readonly status: number,
    message: string,
    readonly details: { readonly code?: number; readonly headers?: OutgoingHttpHeaders } = {},
  ) {
    super(message);
  }

  /** As a JSON-RPC error, which MCP clients show to their users. */
  send(response: ServerResponse): void {
    const { code = RPC_ERRORS.server, headers } = this.details;
    response
      .writeHead(this.status, { 'content-type': 'application/json', ...headers })
      .end(JSON.stringify({ jsonrpc: '2.0', error: { code, message: this.message }, id: null }));
  }
}
