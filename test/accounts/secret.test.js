import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { inspect } from 'node:util';
import { Keychain } from '#dist/accounts/keychain.js';
import { parseProfile } from '#dist/accounts/profile.js';
import { passwordFromCommand } from '#dist/accounts/secret.js';
import { fileWith, HOME, loadFile, SECRET } from './support.js';

const node = (script) => `"${process.execPath}" "${fileWith(script)}"`;

async function accountWith(line, env) {
  return (await loadFile(`[[account]]\nlogin = "ann"\nhost = "mail.example.org"\n${line}`, [], env))
    .accounts[0];
}

const failure =
  (reason, detail = '') =>
  (error) => {
    assert.deepEqual([error.name, error.reason, error.detail], ['SecretError', reason, detail]);
    assert.doesNotMatch(inspect(error), /hunter/);
    return true;
  };

test('a command runs when first needed and once for all, and again after failing or being refused', async () => {
  const RUNS = join(HOME, 'runs');
  const command = node(`
    const fs = require('node:fs');
    fs.appendFileSync(process.env.RUNS, 'x');
    const run = fs.statSync(process.env.RUNS).size;
    console.log('${SECRET}' + run);
    console.error('${SECRET}');
    process.exitCode = run === 1 ? 3 : 0;`);
  const account = await accountWith(`password_command = '${command}'`, { RUNS });
  assert.equal(existsSync(RUNS), false);
  await assert.rejects(account.credential(), failure('command-failed', 'exit status 3'));

  const credentials = await Promise.all([account.credential(), account.credential()]);
  for (const each of [...credentials, await account.credential()]) {
    assert.deepEqual(each, { user: 'ann', password: `${SECRET}2` });
  }
  assert.doesNotMatch(inspect(account, { depth: null, showHidden: true }), /hunter/);
  account.forgetSecret();
  assert.equal((await account.credential()).password, `${SECRET}3`);
});

test('the password is the first line, exactly', async () => {
  for (const output of [' пароль \r\nlogin: ann\n', ' пароль ']) {
    const command = node(
      `require('node:fs').readFileSync(0); process.stdout.write(${JSON.stringify(output)})`,
    );
    assert.equal(await passwordFromCommand(command, {}), ' пароль ');
  }
});

test('a command that prints no password, or never ends, fails', async () => {
  for (const script of ['', `console.log('\\n${SECRET}')`, `console.log('x'.repeat(1e6))`]) {
    await assert.rejects(passwordFromCommand(node(script), {}), failure('command-empty'));
  }
  const endless = node(`setInterval(() => process.stdout.write('.'), 20)`);
  await assert.rejects(passwordFromCommand(endless, {}, 50), failure('command-timeout'));
});

test('an agent that keeps the pipe open does not hold up the password', async () => {
  const agent = fileWith(`setInterval(() => process.stdout.write('.'), 20)`);
  const command = node(`
    console.log('pw');
    require('node:child_process').spawn(process.execPath, [${JSON.stringify(agent)}], { stdio: 'inherit' }).unref();`);
  assert.equal(await passwordFromCommand(command, {}), 'pw');
});

test('a variable is read, and named when missing unless the name may be a password', async () => {
  assert.equal(
    (await (await accountWith('password_env = "PW"', { PW: ' a ' })).credential()).password,
    ' a ',
  );
  await assert.rejects(
    (await accountWith('password_env = "PW"')).credential(),
    failure('variable-unset', 'PW'),
  );
  await assert.rejects(
    (await accountWith('password_env = "hunter2"')).credential(),
    failure('variable-unset'),
  );
});

test('the keychain keeps a password for one login on one server', async () => {
  const stored = new Map();
  const keychain = new Keychain(async (service, user) => ({
    getPassword: async () => stored.get(`${service}: ${user}`) ?? null,
    setPassword: async (password) => void stored.set(`${service}: ${user}`, password),
  }));
  const owner = { login: 'ann', profile: parseProfile('a:mail.example.org') };
  await keychain.set(owner, SECRET);
  assert.deepEqual([...stored.keys()], ['mail-mcp: ann on mail.example.org:993']);
  assert.equal(await keychain.get(owner), SECRET);
  await assert.rejects(
    keychain.get({ ...owner, profile: parseProfile('a:example.net') }),
    failure('keychain-empty'),
  );

  const broken = new Keychain(() => Promise.reject(new Error(SECRET)));
  await assert.rejects(broken.set(owner, SECRET), failure('keychain-unavailable'));
});
