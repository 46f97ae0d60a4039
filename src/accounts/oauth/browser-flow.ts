// RFC 8252: the browser brings a code back to a port on this machine, and PKCE (RFC 7636) makes it ours alone.
import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { codeOf, ConfigurationError, SecretError } from '../errors.js';
import { type Application, formOf, IssuerRefusal, requestTokens, type Tokens } from './endpoint.js';

const PATIENCE = 15 * 60_000;

export async function browserFlow(
  application: Application,
  authorizeUrl: string,
  loginHint: string,
  invite: (url: string) => void,
): Promise<Tokens> {
  const { client } = application;
  const state = randomBytes(16).toString('base64url');
  const verifier = randomBytes(32).toString('base64url');
  const server = await listen(client.redirectUri);
  try {
    const redirectUri = client.redirectUri ?? `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
    const url = new URL(authorizeUrl);
    const query = formOf({
      ...client.parameters,
      response_type: 'code',
      client_id: client.id,
      redirect_uri: redirectUri,
      scope: client.scope,
      login_hint: loginHint,
      state,
      code_challenge: createHash('sha256').update(verifier).digest('base64url'),
      code_challenge_method: 'S256',
    });
    for (const [name, value] of query) url.searchParams.set(name, value);
    invite(url.href);

    const reply = await replyWith(state, server);
    const code = reply.get('code');
    if (!code) throw new IssuerRefusal(reply.get('error') ?? 'no code', reply.get('error_description') ?? '');
    const grant = {
      grant_type: 'authorization_code',
      code,
      redirect_uri: redirectUri,
      code_verifier: verifier,
    };
    return await requestTokens(application, grant);
  } finally {
    server.close().closeAllConnections();
  }
}

async function listen(redirectUri: string | undefined): Promise<Server> {
  const port = redirectUri === undefined ? 0 : Number(new URL(redirectUri).port || 80);
  const server = createServer().listen(port, '127.0.0.1');
  await once(server, 'listening').catch((error: unknown) => {
    throw new ConfigurationError(`The sign-in cannot listen on port ${port} (${codeOf(error)})`);
  });
  return server;
}

/** Any page in the browser can reach this port, so only a request with our `state` ends the wait. */
function replyWith(state: string, server: Server): Promise<URLSearchParams> {
  return new Promise((resolve, reject) => {
    setTimeout(() => reject(new SecretError('oauth-abandoned')), PATIENCE).unref();
    server.on('request', ({ url = '' }, response) => {
      const query = new URLSearchParams(url.slice(url.indexOf('?') + 1));
      const ours = query.get('state') === state;
      if (ours) response.once('close', () => resolve(query));
      response
        .writeHead(ours ? 200 : 404, { 'content-type': 'text/plain', 'cache-control': 'no-store' })
        .end(
          ours
            ? 'Close this page and go back to the terminal.\n'
            : 'This is not the sign-in that mail-mcp awaits.\n',
        );
    });
  });
}
