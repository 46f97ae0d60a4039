import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { connect, logIn, scenarios } from '../protocol/managesieve/scenarios.js';
import { ANN } from '../support/lock-step-client.js';
import { createMailbox } from '../support/mailbox.js';
import { startCyrus } from './servers/cyrus.js';
import { startDovecot } from './servers/dovecot.js';

for (const [name, start] of Object.entries({ Dovecot: startDovecot, Cyrus: startCyrus })) {
  describe(`ManageSieve on ${name}`, () => {
    let server;
    before(async () => (server = await start()));
    after(() => server.stop());
    // Cyrus refuses a ManageSieve login until the user has an INBOX.
    scenarios(
      () => server,
      async () => (await createMailbox(server)).user,
    );

    test('a script files mail once it is active, and not before', async (t) => {
      const mailbox = await createMailbox(server);
      await mailbox.createFolder('Bills');
      const client = await logIn(t, server, mailbox.user);
      await client.putScript('bills', 'require "fileinto";\nfileinto "Bills";');
      await server.deliver(mailbox.address, 'Subject: stored\r\n\r\nHello');
      await client.setActive('bills');
      await server.deliver(mailbox.address, 'Subject: active\r\n\r\nHello');
      const subjects = async (folder) => (await mailbox.messages(folder)).map(({ subject }) => subject);
      assert.deepEqual([await subjects('INBOX'), await subjects('Bills')], [['stored'], ['active']]);
    });
  });
}

describe("Dovecot's warnings, limits and token logins", () => {
  const config =
    'auth_mechanisms = plain xoauth2\nmail_max_userip_connections = 1\nplugin {\nsieve_max_script_size = 100\n}';
  let server;
  before(async () => (server = await startDovecot({ config })));
  after(() => server.stop());

  test('warnings and quota codes come through', async (t) => {
    const client = await logIn(t, server);
    const { warnings } = await client.putScript('odd', 'require "imap4flags";\naddflag "\\\\Odd";');
    assert.match(warnings, /line 2: warning/);
    await assert.rejects(client.putScript('big', 'keep;\n'.repeat(100)), { code: 'QUOTA/MAXSIZE' });
  });

  test('XOAUTH2 is refused, then accepted', async (t) => {
    const client = await connect(t, server);
    await assert.rejects(client.login({ user: 'bob', accessToken: 'x'.repeat(2000) }), {
      reason: 'credential',
    });
    await client.login({ user: 'bob', accessToken: 'secret' });
    assert.deepEqual(await client.listScripts(), []);
  });

  test('too many connections is not a wrong password', async (t) => {
    await logIn(t, server, ANN.user);
    await assert.rejects(logIn(t, server, ANN.user), { name: 'LoginError', reason: 'temporary' });
  });
});
