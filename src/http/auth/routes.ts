import { type Exchange, Refusal, refusalOf, type Service } from '../exchange.js';
import { serverFailed } from '../pages/page.js';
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

/** A person reads the answer, so a failure of ours is a page too. */
function forBrowser(
  path: string,
  method: string,
  serve: (oauth: OAuth, exchange: Exchange) => Promise<void>,
): Route {
  const handler = (exchange: Exchange, service: Service): Promise<void> =>
    serve(oauthOf(service), exchange).catch((error: unknown) => {
      throw error instanceof Refusal ? error : serverFailed(refusalOf(error, exchange.log).status);
    });
  return { path, methods: { [method]: handler } };
}

export const OAUTH_ROUTES: readonly Route[] = [
  open(PATHS.resourceMetadata, 'GET'),
  open(PATHS.serverMetadata, 'GET'),
  open(PATHS.register, 'POST'),
  open(PATHS.token, 'POST'),
  open(PATHS.revoke, 'POST'),
  { path: PATHS.authorize, methods: { GET: toRouter } },
  forBrowser(PATHS.consent, 'POST', ({ consent }, exchange) => consent.decide(exchange)),
  forBrowser(PATHS.callback, 'GET', ({ signIn }, exchange) => signIn.callback(exchange)),
];
