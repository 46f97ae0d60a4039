// What must hold on the fake and on real servers alike.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { test } from 'node:test';
import { ManageSieveClient } from '#dist/protocol/managesieve/index.js';
import { connectClient } from '../../support/lock-step-client.js';

export const connect = (t, server, options) =>
  connectClient(t, ManageSieveClient, server, { port: server.ports.sieve, ...options });

export async function logIn(t, server, user = `${randomUUID()}@example.org`) {
  const client = await connect(t, server);
  await client.login({ user, password: 'secret' });
  return client;
}

/** `server` gives the running server, and `newUser` a login that has no scripts yet. */
export function scenarios(server, newUser = async () => undefined) {
  test('a script is stored, read, activated, switched off and deleted', async (t) => {
    const client = await logIn(t, server(), await newUser());
    assert.ok(client.capabilities.extensions.includes('fileinto'));
    assert.deepEqual(await client.listScripts(), []);
    assert.deepEqual(await client.putScript('main', 'keep;\r\n'), { warnings: undefined });
    assert.deepEqual(await client.listScripts(), [{ name: 'main', active: false }]);
    await client.setActive('main');
    assert.deepEqual(await client.listScripts(), [{ name: 'main', active: true }]);
    await assert.rejects(client.deleteScript('main'), { name: 'CommandError', code: 'ACTIVE' });
    await client.setActive('');
    await client.deleteScript('main');
    assert.deepEqual(await client.listScripts(), []);
    await client.logout();
    assert.equal(client.isOpen, false);
  });

  test('names and scripts that look like protocol stay text', async (t) => {
    const client = await logIn(t, server(), await newUser());
    const script = '# Привет "x" \\ {5}\r\n/*\r\nOK\r\nLOGOUT\r\n"SASL" "PLAIN"\r\n*/\r\nkeep;\r\n';
    const names = ['ACTIVE', 'IMPLEMENTATION', 'OK', 'a {3+}'];
    await Promise.all(names.map((name) => client.putScript(name, script)));
    const listed = await client.listScripts();
    assert.deepEqual(new Set(listed), new Set(names.map((name) => ({ name, active: false }))));
    for (const name of names) assert.equal(await client.getScript(name), script);
  });

  test('an unusual name is kept exactly, or on Cyrus refused before anything is stored', async (t) => {
    const client = await logIn(t, server(), await newUser());
    for (const name of ['мой фильтр', 'a "b" \\']) {
      if (server().name === 'Cyrus') {
        await assert.rejects(client.putScript(name, 'keep;'), { name: 'TypeError', message: /On Cyrus/ });
      } else {
        await client.putScript(name, 'keep;');
        assert.deepEqual(await client.listScripts(), [{ name, active: false }]);
        await client.deleteScript(name);
      }
      assert.deepEqual(await client.listScripts(), []);
    }
  });

  test('a script saved with LF, a byte order mark and no last line end is stored clean', async (t) => {
    const client = await logIn(t, server(), await newUser());
    await client.putScript('saved', '\uFEFFkeep;\n# the end');
    assert.equal(await client.getScript('saved'), 'keep;\r\n# the end\r\n');
  });

  test('a long script comes back whole', async (t) => {
    const client = await logIn(t, server(), await newUser());
    const script = `${'# строка\r\n'.repeat(1800)}keep;\r\n`;
    await client.putScript('long', script);
    assert.equal(await client.getScript('long'), script);
  });

  test("a faulty script is refused in the compiler's words, and replaces nothing", async (t) => {
    const client = await logIn(t, server(), await newUser());
    const refusal = { name: 'CommandError', status: 'NO', text: /line 2/ };
    assert.deepEqual(await client.checkScript('keep;'), { checked: true, warnings: undefined });
    await client.putScript('main', 'keep;');
    for (const script of ['keep;\nfileinto "A";', 'keep;\nkeap;', 'keep;\nif true { keep }']) {
      await assert.rejects(client.checkScript(script), refusal);
      await assert.rejects(client.putScript('main', script), refusal);
    }
    assert.equal(await client.getScript('main'), 'keep;\r\n');
  });

  test('a script that does not exist is a refusal', async (t) => {
    const client = await logIn(t, server(), await newUser());
    for (const method of ['getScript', 'setActive', 'deleteScript']) {
      await assert.rejects(client[method]('absent'), { name: 'CommandError', code: 'NONEXISTENT' });
    }
  });

  test('a wrong password is a LoginError', async (t) => {
    const client = await connect(t, server());
    await assert.rejects(client.login({ user: 'ann@example.org', password: 'wrong' }), {
      name: 'LoginError',
      reason: 'credential',
    });
  });

  test('an untrusted certificate ends the connection', async (t) => {
    await assert.rejects(connect(t, server(), { ca: undefined }), { reason: 'certificate' });
  });
}
