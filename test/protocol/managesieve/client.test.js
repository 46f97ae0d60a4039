import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { startFakeManageSieve } from '../../fakes/managesieve/server.js';
import { ANN } from '../../support/lock-step-client.js';
import { connect, logIn, scenarios } from './scenarios.js';

async function start(t, options) {
  const server = await startFakeManageSieve(options);
  t.after(server.stop);
  return server;
}

async function session(t, options) {
  const server = await start(t, options);
  return { server, client: await logIn(t, server, ANN.user), account: server.account(ANN.user) };
}

for (const [name, options] of Object.entries({
  'a plain server': {},
  'a server that sends literals and quotes its codes': { literals: true, quotedCodes: true },
  'a server that repeats its capabilities after the login': { capabilitiesAfterLogin: true },
})) {
  describe(name, () => {
    let server;
    before(async () => (server = await startFakeManageSieve(options)));
    after(() => server.stop());
    scenarios(() => server);
  });
}

describe('connecting', () => {
  test('capabilities are read afresh after TLS and after the login', async (t) => {
    const client = await connect(t, await start(t, { mechanisms: ['PLAIN'] }));
    assert.deepEqual(client.capabilities.mechanisms, ['PLAIN']);
    assert.equal(client.capabilities.implementation, 'Fake');
    assert.equal(client.capabilities.all.has('MAXREDIRECTS'), false);
    await client.login(ANN);
    assert.equal(client.capabilities.all.get('MAXREDIRECTS'), '4');
  });

  for (const tls of ['tls', 'none']) {
    test(`the mode ${tls} sends no STARTTLS`, async (t) => {
      const server = await start(t, { tls });
      await (await connect(t, server, { tls })).login(ANN);
      assert.deepEqual(server.commands, ['AUTHENTICATE', 'CAPABILITY']);
    });
  }

  for (const capabilitiesAfterTls of ['never', 'late']) {
    test(`capabilities that come ${capabilitiesAfterTls} after TLS are asked for`, async (t) => {
      const { server, client } = await session(t, { capabilitiesAfterTls });
      assert.deepEqual(await client.listScripts(), []);
      assert.deepEqual(server.commands.slice(0, 3), ['STARTTLS', 'CAPABILITY', 'AUTHENTICATE']);
    });
  }

  test('silence suggests the other TLS mode', async (t) => {
    const server = await start(t, { tls: 'tls' });
    await assert.rejects(connect(t, server, { timeout: 50 }), { reason: 'timeout', detail: /expect TLS/ });
  });

  test('STARTTLS that is not offered, or is refused, ends the connection', async (t) => {
    await assert.rejects(connect(t, await start(t, { tls: 'none' })), { reason: 'starttls-missing' });
    const server = await start(t);
    void server.fault({ at: 'STARTTLS', reply: 'NO "no key"' });
    await assert.rejects(connect(t, server), { reason: 'starttls-missing', detail: 'no key' });
  });

  test('anything behind the reply to STARTTLS ends the connection', async (t) => {
    for (const afterStartTls of ['"SASL" "PLAIN"\r\nOK', '"SASL" "PLAIN"', 'noise']) {
      await assert.rejects(connect(t, await start(t, { afterStartTls })), { reason: 'starttls-subverted' });
    }
  });

  test('a greeting of BYE or NO is reported', async (t) => {
    const server = await start(t);
    void server.fault({ at: 'GREETING', reply: 'BYE "full"' });
    await assert.rejects(connect(t, server), { reason: 'closed', detail: 'full' });
    void server.fault({ at: 'GREETING', reply: 'NO "go away"' });
    await assert.rejects(connect(t, server), { name: 'CommandError', text: 'go away' });
  });

  test('a signal abandons it', async (t) => {
    const server = await start(t);
    await assert.rejects(connect(t, server, { signal: AbortSignal.abort() }), { name: 'AbortError' });
    const controller = new AbortController();
    void server.fault({ at: 'STARTTLS', action: 'hang' }).then(() => controller.abort());
    await assert.rejects(connect(t, server, { signal: controller.signal }), { name: 'AbortError' });
    assert.equal(server.connections.total, 1);
  });
});

describe('logging in', () => {
  for (const mechanism of ['XOAUTH2', 'OAUTHBEARER']) {
    test(`${mechanism} survives a refusal, and carries a long token`, async (t) => {
      const secret = 't'.repeat(3000);
      const client = await connect(t, await start(t, { mechanisms: [mechanism], secret }));
      await assert.rejects(client.login(ANN), { name: 'LoginError', reason: 'mechanism' });
      await assert.rejects(client.login({ user: ANN.user, accessToken: 'old' }), { reason: 'credential' });
      await client.login({ user: ANN.user, accessToken: secret });
      assert.deepEqual(await client.listScripts(), []);
    });
  }

  for (const { reply, error } of [
    { reply: 'NO (TRYLATER/DB) "down"', error: { name: 'LoginError', reason: 'temporary' } },
    { reply: 'NO "Maximum number of connections from user+IP exceeded"', error: { reason: 'temporary' } },
    { reply: 'NO (ENCRYPT-NEEDED)', error: { name: 'LoginError', reason: 'mechanism' } },
    { reply: 'NO "secret is wrong"', error: { name: 'LoginError', text: '*** is wrong' } },
    { reply: 'BYE "secret is wrong"', error: { name: 'ConnectionError', detail: '*** is wrong' } },
    {
      reply: 'BYE (REFERRAL "sieve://b.example.org") "Go"',
      error: { detail: 'Go (referred to sieve://b.example.org)' },
    },
  ]) {
    test(`the reply ${reply}`, async (t) => {
      const server = await start(t);
      void server.fault({ at: 'AUTHENTICATE', reply });
      await assert.rejects((await connect(t, server)).login(ANN), error);
    });
  }

  test('endless challenges end the connection', async (t) => {
    const server = await start(t);
    for (const at of ['AUTHENTICATE', '']) void server.fault({ at, reply: '"YQ=="' });
    const client = await connect(t, server);
    await assert.rejects(client.login(ANN), { name: 'ProtocolError' });
    assert.equal(client.isOpen, false);
  });
});

describe('scripts', () => {
  test('warnings are returned', async (t) => {
    const { client } = await session(t);
    const script = 'require "imap4flags";\naddflag "\\\\Odd";';
    assert.match((await client.checkScript(script)).warnings, /^line 2: warning/);
    assert.match((await client.putScript('odd', script)).warnings, /^line 2: warning/);
  });

  test('a quota refusal keeps its whole code', async (t) => {
    const { client } = await session(t, { maxScriptBytes: 3, quotedCodes: true });
    await assert.rejects(client.putScript('big', 'keep;'), { code: 'QUOTA/MAXSIZE' });
  });

  test('without CHECKSCRIPT, the answer is that nothing was checked', async (t) => {
    const { client } = await session(t, { version: false });
    assert.deepEqual(await client.checkScript('keap;'), { checked: false, warnings: undefined });
    await assert.rejects(client.putScript('main', 'keap;'), { name: 'CommandError' });
  });

  test("storing leaves webmail's script active, and activating displaces it", async (t) => {
    const { client, account } = await session(t);
    account.scripts.set((account.active = 'Open-Xchange'), 'keep;');
    await client.putScript('a "b" \\', 'keep;');
    assert.equal(account.active, 'Open-Xchange');
    await client.setActive('a "b" \\');
    assert.equal(account.active, 'a "b" \\');
  });

  test('bad names and scripts never reach the server', async (t) => {
    const { server, client } = await session(t);
    server.commands.length = 0;
    for (const name of ['', 'a\r\nLOGOUT', 'a\0', 'a\u0085', 'a\u2028', '\ud800']) {
      await assert.rejects(client.putScript(name, 'keep;'), TypeError);
    }
    for (const script of ['# a\rredirect "x@example.net";', 'keep;\0']) {
      await assert.rejects(client.putScript('main', script), TypeError);
    }
    await client.listScripts();
    assert.deepEqual(server.commands, ['LISTSCRIPTS']);
  });

  test('OK without what was asked for is not an empty result', async (t) => {
    const { server, client } = await session(t);
    void server.fault({ at: 'GETSCRIPT', reply: 'OK' });
    await assert.rejects(client.getScript('main'), { name: 'ProtocolError' });
    void server.fault({ at: 'LISTSCRIPTS', reply: '()\r\nOK' });
    await assert.rejects(client.listScripts(), { name: 'ProtocolError' });
  });
});

describe('when the connection fails', () => {
  const changes = {
    PUTSCRIPT: (client, options) => client.putScript('main', 'stop;', options),
    SETACTIVE: (client, options) => client.setActive('main', options),
    DELETESCRIPT: (client, options) => client.deleteScript('main', options),
  };
  for (const [at, change] of Object.entries(changes)) {
    test(`an unanswered ${at} has an unknown outcome, and one never sent does not`, async (t) => {
      const server = await start(t);
      for (const fault of [
        { action: 'cut' },
        { action: 'cut-after' },
        { action: 'hang' },
        { reply: 'BYE' },
      ]) {
        const client = await logIn(t, server);
        void server.fault({ at, ...fault });
        const options = fault.action === 'hang' ? { timeout: 50 } : {};
        await assert.rejects(change(client, options), { name: 'OutcomeUnknownError', command: at });
        await assert.rejects(change(client), { name: 'ConnectionError' });
      }
    });
  }

  test('a read that is cut or not answered simply fails', async (t) => {
    const server = await start(t);
    void server.fault({ at: 'GETSCRIPT', reply: '{100}\r\nkeep;', action: 'cut' });
    await assert.rejects((await logIn(t, server)).getScript('main'), { reason: 'closed' });
    void server.fault({ at: 'LISTSCRIPTS', action: 'hang' });
    await assert.rejects((await logIn(t, server)).listScripts({ timeout: 50 }), { reason: 'timeout' });
  });

  test('a change aborted in the queue is never sent; one aborted on the wire is unknown', async (t) => {
    const { server, client } = await session(t);
    const [first, second] = [new AbortController(), new AbortController()];
    const arrived = server.fault({ at: 'PUTSCRIPT', action: 'hang' });
    const sent = client.putScript('a', 'keep;', { signal: first.signal });
    const queued = client.deleteScript('a', { signal: second.signal });
    await arrived;
    second.abort();
    await assert.rejects(queued, { name: 'AbortError' });
    assert.equal(client.isOpen, true);
    first.abort();
    await assert.rejects(sent, { name: 'OutcomeUnknownError', cause: first.signal.reason });
    await client.logout();
  });

  test("a reply that nobody asked for is not taken for the next command's", async (t) => {
    const { server, client } = await session(t);
    void server.fault({ at: 'LISTSCRIPTS', reply: 'OK\r\nOK' });
    await client.listScripts();
    await assert.rejects(client.deleteScript('main'), { name: 'ProtocolError' });
  });
});
