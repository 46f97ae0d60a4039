import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { startFakeIssuer } from '../fakes/issuer.js';
import { spawnMcp } from '../support/mcp.js';
import { cli, oauthConfiguration } from '../support/oauth.js';
import { createDirectory } from './servers/daemon.js';
import { startDovecot } from './servers/dovecot.js';
import { startSubmission } from './servers/submission.js';

/** Dovecot and Postfix, which take only `mechanism`, and ask the issuer about every token. */
async function startServers(t, mechanism) {
  const issuer = await startFakeIssuer({ tls: false });
  const settings = join((await createDirectory('oauth2')).directory, 'oauth2.conf');
  writeFileSync(
    settings,
    `introspection_mode = post
introspection_url = ${issuer.url}/introspect
username_attribute = email
active_attribute = active
active_value = true
`,
  );
  const dovecot = await startDovecot({
    config: `auth_mechanisms = ${mechanism}\npassdb {\n driver = oauth2\n args = ${settings}\n}`,
  });
  const postfix = await startSubmission(dovecot);
  t.after(() => Promise.all([postfix.stop(), dovecot.stop(), issuer.stop()]));
  return { issuer, dovecot, postfix };
}

for (const [mechanism, flow] of [
  ['xoauth2', 'device'],
  ['oauthbearer', 'browser'],
]) {
  test(`${mechanism} after the ${flow} flow: IMAP, ManageSieve and SMTP, through expiry and withdrawal`, async (t) => {
    const { issuer, dovecot, postfix } = await startServers(t, mechanism);
    const more = `oauth_flow = "${flow}"\nsieve = "localhost:${dovecot.ports.sieve}"\nsmtp = "localhost:${postfix.ports.smtps}"`;
    const sending = ['--allow-send', '--allowed-recipients=@example.org'];
    const args = [...oauthConfiguration(issuer, dovecot, more).args, ...sending];

    const login = await cli(['login'], { args }, issuer.browse);
    assert.equal(login.status, 0, login.output);
    const doctor = await cli(['doctor'], { args });
    assert.equal(doctor.output.match(/ok +login +ann@example.org, with OAuth/g)?.length, 3, doctor.output);
    assert.match(doctor.output, /trash: Корзина.*0 failures/s);

    await dovecot.deliver('ann@example.org', 'From: bob@example.org\r\nSubject: By token\r\n\r\nHello\r\n');
    // Two processes on one sign-in. The second logs in to IMAP for each call.
    const [mcp, cold] = await Promise.all([
      spawnMcp(t, { args }),
      spawnMcp(t, { args: [...args, '--idle-timeout=0'] }),
    ]);
    for (const text of await Promise.all([mcp.ok('list_messages'), cold.ok('list_messages')]))
      assert.match(text, /By token/);
    const message = { to: ['bob@example.org'], subject: 'Hello', body: 'By token' };
    const [, token] = /confirm_token: (\S+)/.exec(await mcp.ok('send_message', message));

    for (const call of [
      () => cold.ok('list_messages'),
      () => mcp.ok('list_sieve_scripts'),
      () => mcp.ok('send_message', { ...message, confirm_token: token }),
    ]) {
      const refreshes = issuer.requests.length;
      issuer.expireAccessTokens();
      await call();
      assert.equal(issuer.requests.length, refreshes + 1);
    }

    issuer.expireAccessTokens();
    issuer.revokeRefreshTokens();
    assert.match(await cold.fails('list_messages'), /withdrawn.*mail-mcp login work/);
  });
}
