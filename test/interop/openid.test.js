// Signing in through oidc-provider, an OpenID Connect issuer that is not ours.
import assert from 'node:assert/strict';
import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:https';
import { test } from 'node:test';
import Provider from 'oidc-provider';
import { localCertificate } from '../fakes/certificate.js';
import { startFakeImap } from '../fakes/imap/index.js';
import { Browser, registerApp, startService } from '../support/sign-in.js';

const CLIENT = { clientId: 'mail', clientSecret: 'a secret: with /+% in it' };

test('oidc-provider signs in a listed address, and no other', async (t) => {
  const server = await startFakeImap();
  const site = createServer(await localCertificate());
  await once(site.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.stop());
  t.after(() => site.close().closeAllConnections());
  const issuer = `https://localhost:${site.address().port}`;
  const service = await startService(t, {
    server,
    site: { settings: CLIENT },
    accounts: { work: 'ann' },
    oauth: { issuer, login: [{ name: 'ann@example.org', accounts: ['work'] }] },
  });

  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const redirect_uris = [`${service.origin}/auth/callback`];
  const provider = new Provider(issuer, {
    clients: [{ client_id: CLIENT.clientId, client_secret: CLIENT.clientSecret, redirect_uris }],
    jwks: { keys: [privateKey.export({ format: 'jwk' })] },
    claims: { email: ['email', 'email_verified'] },
    findAccount: (_, sub) => ({
      accountId: sub,
      claims: () => ({ sub, email: `${sub}@example.org`, email_verified: true }),
    }),
  });
  site.on('request', provider.callback());

  const app = await registerApp(service.origin);
  async function signIn(login) {
    const browser = new Browser();
    const loginPage = await browser.consent(await browser.open(app.url()));
    const consentPage = await browser.open(loginPage.url, { prompt: 'login', login, password: 'any' });
    return browser.open(consentPage.url, { prompt: 'consent' });
  }
  const { access_token } = await app.exchange((await signIn('ann')).url.searchParams.get('code'));
  assert.equal(await service.statusWith(access_token), 200);
  assert.match((await signIn('eve')).text, /not on the list[^]*eve@example\.org/);
});
