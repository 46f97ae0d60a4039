// The SDK's authorization router, which needs Express around it.
import type { RequestListener } from 'node:http';
import type { OAuthServerProvider } from '@modelcontextprotocol/sdk/server/auth/provider.js';
import { mcpAuthRouter } from '@modelcontextprotocol/sdk/server/auth/router.js';
import express, { type ErrorRequestHandler, type RequestHandler, type Response } from 'express';
import { PRODUCT } from '../../mailbox/product.js';
import { digestOf } from '../../store/digest.js';
import { html } from '../pages/html.js';
import { PageRefusal } from '../pages/page.js';
import type { Site } from './consent.js';
import { PATHS } from './paths.js';
import type { Provider } from './provider.js';

/** The SDK counts by address and process. Behind a proxy everyone has one address, and would share one allowance. */
const UNLIMITED = { rateLimit: false } as const;

export function createRouter({ issuer, resource, scopes }: Site, provider: Provider): RequestListener {
  const router = mcpAuthRouter({
    provider: provider as OAuthServerProvider,
    issuerUrl: new URL(issuer),
    resourceServerUrl: new URL(resource),
    resourceName: PRODUCT.name,
    scopesSupported: [...scopes],
    authorizationOptions: UNLIMITED,
    clientRegistrationOptions: UNLIMITED,
    tokenOptions: UNLIMITED,
    revocationOptions: UNLIMITED,
  });
  return express()
    .disable('x-powered-by')
    .use(PATHS.authorize, refuseWithPages)
    .use([PATHS.token, PATHS.revoke], express.urlencoded({ inflate: false }), hashClientSecret)
    .use(router, refuseBody);
}

/** The router compares what is sent with what is stored, and that is a hash. */
const hashClientSecret: RequestHandler<unknown, unknown, Record<string, unknown> | undefined> = (
  { body },
  _response,
  next,
) => {
  if (body?.client_secret) body.client_secret = digestOf(body.client_secret);
  next();
};

/**
 * Left alone, the router shows a person JSON, or redirects unasked to an address that anyone can have registered
 * (RFC 9700 §4.11.2). Both become a page.
 */
const refuseWithPages: RequestHandler = (_request, response, next) => {
  const refuse = (status: number, reason: string, wayBack?: URL): Response => {
    const more = html`<pre>${reason}</pre>
      ${wayBack && html`<p><a href="${wayBack.href}">Tell the app at ${wayBack.host || wayBack.protocol}</a></p>`}`;
    const message = 'No access was given. Remove the connection in the app, and add it again.';
    new PageRefusal(status, "The app's request was refused", message, more).send(response);
    return response;
  };
  Object.assign(response, {
    json: (error: { error_description: string }) => refuse(response.statusCode, error.error_description),
    redirect(_status: number, location: string) {
      const url = new URL(location);
      refuse(400, `${url.searchParams.get('error')}: ${url.searchParams.get('error_description')}`, url);
    },
  });
  next();
};

/** Only parsing a body fails outside the router's handlers. Express itself would answer with a stack trace. */
const refuseBody: ErrorRequestHandler = (error: { status?: number }, _request, response, _next) => {
  const status = error.status === 413 ? 413 : 400;
  const error_description = status === 413 ? 'The body is too large' : 'The body cannot be parsed';
  response.status(status).json({ error: 'invalid_request', error_description });
};
