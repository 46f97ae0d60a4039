import { type Exchange, Refusal, type Service } from '../exchange.js';
import type { Route } from '../routes.js';
import type { OAuth } from './oauth.js';
import { PATHS } from './paths.js';

function oauthOf({ oauth }: Service): OAuth {
  if (oauth) return oauth;
  throw new Refusal(404, 'This server runs without --auth=oauth. The MCP endpoint is /mcp.');
}

function toRouter({ request, response }: Exchange, service: Service): void {
  oauthOf(service).router(request, response);
}

/** These take no cookie, so any page may call them. The router adds the CORS headers. */
function open(path: string, method: string): Route {
  return { path, methods: { [method]: toRouter, OPTIONS: toRouter }, origins: 'any' };
}

export const OAUTH_ROUTES: readonly Route[] = [
  open(PATHS.resourceMetadata, 'GET'),
  open(PATHS.serverMetadata, 'GET'),
  open(PATHS.register, 'POST'),
  open(PATHS.token, 'POST'),
  open(PATHS.revoke, 'POST'),
  { path: PATHS.authorize, methods: { GET: toRouter } },
  {
    path: PATHS.consent,
    methods: { POST: (exchange, service) => oauthOf(service).consent.decide(exchange) },
  },
  {
    path: PATHS.callback,
    methods: { GET: (exchange, service) => oauthOf(service).signIn.callback(exchange) },
  },
];
