import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inspect } from 'node:util';
import { accountsFromHeaders } from '#dist/accounts/headers.js';
import { seeded } from '../support/random.js';
import { load, SECRET } from './support.js';

const servers = ['--server=corp:imap=mail.example.org,domain=example.org', '--server=gmail'];
const settingsWith = async (...flags) =>
  (await load([...servers, '--mcp-auth-header=Authorization', ...flags])).settings;
const settings = await settingsWith();

const base64 = (text, encoding) => Buffer.from(text, encoding).toString('base64');
const asNodeGivesIt = (text) => Buffer.from(text).toString('latin1');

async function read(authorization, given = settings) {
  const { accounts, refused, offered } = accountsFromHeaders({ authorization }, given);
  assert.equal(offered, true);
  assert.equal(accounts.length + refused.length, 1);
  if (refused.length > 0) return refused[0].reason;
  const { user, password } = await accounts[0].credential();
  return [accounts[0].profile.name, user, password];
}

for (const [value, expected] of [
  ['ann:a:b/c d', ['corp', 'ann', 'a:b/c d']],
  [`basic ${base64('ann:pw')}`, ['corp', 'ann', 'pw']],
  [base64('ann:pw\n'), ['corp', 'ann', 'pw']],
  ['GMail/ann@example.org:pw', ['gmail', 'ann@example.org', 'pw']],
  ['ann@example.org/sales:pw', ['corp', 'ann@example.org/sales', 'pw']],
  ['CORP\\ann/sales:pw', ['corp', 'CORP\\ann/sales', 'pw']],
  ['corp/DOMAIN/ann/Sales Team:pw', ['corp', 'DOMAIN/ann/Sales Team', 'pw']],
  ['ann:123/a:b', ['corp', 'ann', '123/a:b']],
  ['ann.lee:123/abc', ['corp', 'ann.lee', '123/abc']],
  [asNodeGivesIt('ann:пароль à'), ['corp', 'ann', 'пароль à']],
  ['ann:päss', ['corp', 'ann', 'päss']],
  [`Basic ${base64('ann:päss', 'latin1')}`, ['corp', 'ann', 'päss']],
  ...['ann', 'ann:', ':pw', 'gmail/:pw', 'Basic', 'Basic !!!', 'Bearer a:b', `Basic ${base64('ann')}`].map(
    (bad) => [bad, 'malformed'],
  ),
  [base64('ann:pw\r\na LOGOUT'), 'malformed'],
  [base64('ann\0admin:pw'), 'malformed'],
  ['gmial/ann:pw', 'unknown-profile'],
  ['yandex/ann:pw', 'unknown-profile'],
  [`gmial/Basic ${base64('ann:pw')}`, 'unknown-profile'],
  ['other.example:993/ann:pw', 'host-not-allowed'],
  [base64('127.0.0.1:25/ann:pw'), 'host-not-allowed'],
]) {
  test(`reads the header ${JSON.stringify(value)}`, async () =>
    assert.deepEqual(await read(value), expected));
}

test('every shape gives back any login and password', async () => {
  const random = seeded(2);
  for (let round = 0; round < 500; round++) {
    const login = `${random.text('abя.', 1, 6)}@example.org${random.pick(['', '/sales', '\\sales'])}`;
    const password = random.text('ab19:/@ ?~=+яé😀\\"', 1, 16);
    const pair = `${login}:${password}`;
    for (const encode of [asNodeGivesIt, base64, (text) => `Basic ${base64(text)}`]) {
      assert.deepEqual(await read(encode(pair)), ['corp', login, password]);
      assert.deepEqual(await read(encode(`gmail/${pair}`)), ['gmail', login, password]);
      assert.deepEqual(await read(`gmail/${encode(pair)}`), ['gmail', login, password]);
    }
  }
});

test('an arbitrary host needs its switch, and is never reached in clear text', async () => {
  const open = await settingsWith('--allow-arbitrary-hosts', '--allow-plaintext');
  const imapOf = (authorization) => accountsFromHeaders({ authorization }, open).accounts[0].profile.imap;
  assert.deepEqual(imapOf('other.example:143/ann:pw'), { host: 'other.example', port: 143, tls: 'starttls' });
  assert.deepEqual(imapOf(`[::1]:1993/Basic ${base64('ann:pw')}`), { host: '::1', port: 1993, tls: 'tls' });
  assert.equal(await read('other.example:99999/ann:pw', open), 'malformed');
});

test('each account header adds a mailbox or a refusal, and no secret shows', async () => {
  const result = accountsFromHeaders(
    {
      'X-Mail-Account-Personal': [`gmail/ann@example.com:${SECRET}`],
      'x-mail-account-blank': ' ',
      'x-mail-account-broken': SECRET,
      'x-mail-account-twice': ['a:b', 'c:d'],
      'x-mail-account-`x`': 'a:b',
      authorization: `ann:${SECRET}`,
      accept: 'a:b',
    },
    await settingsWith('--read-only'),
  );
  assert.deepEqual(
    result.accounts.map(({ label, address, origin, readOnly }) => [label, address, origin, readOnly]),
    [
      ['default', 'ann@example.org', 'header', true],
      ['personal', 'ann@example.com', 'header', true],
    ],
  );
  assert.deepEqual(result.refused, [
    { label: 'broken', reason: 'malformed' },
    { label: 'twice', reason: 'duplicate-label' },
    { label: '?', reason: 'bad-label' },
  ]);
  assert.ok(!inspect(result, { depth: null, showHidden: true }).includes(SECRET));
});

test('two headers cannot both be the default', () => {
  const result = accountsFromHeaders({ authorization: 'a:b', 'x-mail-account-default': 'c:d' }, settings);
  assert.deepEqual(result, {
    accounts: [],
    refused: [{ label: 'default', reason: 'duplicate-label' }],
    offered: true,
  });
});

test('the number of mailboxes is capped, and the main one is kept', () => {
  const headers = Object.fromEntries(Array.from({ length: 16 }, (_, n) => [`x-mail-account-${n}`, 'a:b']));
  const { accounts, refused } = accountsFromHeaders({ ...headers, authorization: 'a:b' }, settings);
  assert.deepEqual([accounts.length, accounts[0].label], [16, 'default']);
  assert.deepEqual(refused, [{ label: '15', reason: 'too-many-accounts' }]);
});

test('headers that are not switched on are ignored', async () => {
  const nothing = { accounts: [], refused: [], offered: false };
  const extra = { 'x-mail-account-a': 'a:b' };
  assert.deepEqual(
    accountsFromHeaders({ ...extra, authorization: 'a:b' }, (await load(servers)).settings),
    nothing,
  );
  assert.deepEqual(accountsFromHeaders(extra, await settingsWith('--mcp-account-header-prefix=')), nothing);
});
