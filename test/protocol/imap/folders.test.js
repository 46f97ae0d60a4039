import assert from 'node:assert/strict';
import { test } from 'node:test';
import { OK, scripted, utf8 } from './scripted-server.js';

const INBOX = '* LIST () "/" INBOX';
const THROTTLED = '$TAG BAD Request is throttled. Suggested Backoff Time: 60000 milliseconds';
const EXTENDED = { capabilities: 'LIST-EXTENDED LIST-STATUS SPECIAL-USE' };

test('names are read by their place in the line, however they are written', async (t) => {
  const cases = [
    ['"/" "Inbox"', 'INBOX', '/'],
    ['"/" "&BBoEPgRABDcEOAQ9BDA-"', 'Корзина', '/'],
    ['"/" "Q&-A"', 'Q&A', '/'],
    ['"/" [Work]/Done', '[Work]/Done', '/'],
    ['"." 0042 ', '0042', '.'],
    ['NIL NIL', 'NIL', undefined],
    ['"\\\\" Clients\\North 2', 'Clients\\North 2', '\\'],
    ['"\\" "Clients\\West"', 'Clients\\West', '\\'],
    ['"|" tab\there (old)', 'tab\there (old)', '|'],
    ['"/" Parent ("CHILDINFO" ("SUBSCRIBED"))', 'Parent', '/'],
    ['"/" {3}\r\na\\b', 'a\\b', '/'],
    [`"/" ${utf8('voilà')}`, 'voilà', '/'],
  ];
  const { client } = await scripted(t, [[...cases.map(([line]) => `* LIST () ${line}`), '* XNEWS (', OK]]);
  const folders = await client.list();
  assert.deepEqual(
    folders.map(({ name, delimiter }) => [name, delimiter]),
    cases.map((row) => row.slice(1)),
  );
});

test("a name goes back in the server's own spelling", async (t) => {
  const opened = ['* 0 EXISTS', OK];
  const listing = ['* LIST () "/" "R&D"', `* LIST () "/" "${utf8('é')}"`, OK];
  const { client, received } = await scripted(t, [listing, opened, '+', opened, OK, OK]);
  const [, raw] = await client.list();
  await client.examine('R&D');
  assert.equal((await client.examine(raw)).name, 'é');
  await client.create('a"\r\nb&');
  await client.subscribe('é2');
  assert.deepEqual(received.slice(1), [
    'EXAMINE "R&D"',
    'EXAMINE {2}',
    utf8('é'),
    'CREATE "a\\"&AA0ACg-b&-"',
    'SUBSCRIBE "&AOk-2"',
  ]);
});

test('roles are read without the capability, and a mere parent is not asked for counts', async (t) => {
  const listing = ['* LIST (\\Noselect) "/" "[Gmail]"', '* LIST (\\Trash) "/" "[Gmail]/Bin"', OK];
  const { client, received } = await scripted(t, [listing, ['* STATUS "[Gmail]/Bin" (MESSAGES 2) ', OK]]);
  const [parent, bin] = await client.list({ status: true });
  assert.deepEqual([parent.selectable, [...bin.attributes], bin.status.messages], [false, ['\\trash'], 2]);
  assert.equal(received.length, 2);
});

test('a line that cannot be read fails the listing instead of shortening it', async (t) => {
  for (const line of ['* LIST () "/" "open', '* LIST "/" a', '* LIST () "/"']) {
    const { client } = await scripted(t, [[INBOX, line, OK]]);
    await assert.rejects(client.list(), { name: 'ProtocolError' });
    assert.ok(client.isOpen);
  }
});

test('an extended LIST that is refused or empty gives way to the plain one for good', async (t) => {
  for (const failure of ['$TAG BAD what?', OK]) {
    const { client, received } = await scripted(t, [failure, [INBOX, OK], [INBOX, OK]], EXTENDED);
    assert.equal((await client.list()).length, 1);
    await client.list();
    assert.deepEqual(received, ['LIST "" "*" RETURN (SPECIAL-USE CHILDREN)', 'LIST "" "*"', 'LIST "" "*"']);
  }
});

test('throttling or an outage is not taken for a broken extension', async (t) => {
  const { client, received } = await scripted(
    t,
    [THROTTLED, '$TAG NO [UNAVAILABLE]', [INBOX, OK], [INBOX, OK]],
    EXTENDED,
  );
  await assert.rejects(client.list(), { text: /throttled/ });
  await client.list();
  await client.list();
  assert.deepEqual(
    received.map((line) => line.includes('RETURN')),
    [true, true, false, true],
  );
});

test('counts are joined by name, asked for where missing, and unknown where refused', async (t) => {
  const listing = [
    '* STATUS Inbox (UNSEEN 1 MESSAGES 3 UIDNEXT 0 UIDVALIDITY 9)',
    INBOX,
    '* LIST () "/" Old mail',
    '* LIST () "/" Gone',
    '* LIST () "/" Odd',
    OK,
  ];
  const replies = [
    listing,
    ['* STATUS Old mail (MESSAGES 7)', OK],
    '$TAG NO [NONEXISTENT]',
    ['* STATUS Odd (', OK],
  ];
  const { client } = await scripted(t, replies, EXTENDED);
  const folders = await client.list({ status: true });
  assert.deepEqual(folders[0].status, {
    messages: 3,
    unseen: 1,
    uidNext: undefined,
    uidValidity: 9,
    size: undefined,
  });
  assert.deepEqual(
    folders.map(({ status }) => status?.messages),
    [3, 7, undefined, undefined],
  );
});

test('trouble with the whole account stops the counting', async (t) => {
  for (const refusal of [THROTTLED, '$TAG BAD User is authenticated but not connected.']) {
    const { client, received } = await scripted(t, [[INBOX, '* LIST () "/" Old', OK], refusal, OK]);
    await assert.rejects(client.list({ status: true }), { status: 'BAD' });
    await client.noop();
    assert.deepEqual(received.slice(2), ['NOOP']);
  }
});

test('opening a folder reports what the server said of that folder', async (t) => {
  const reply = [
    '* OK [UIDNEXT 50] of the last folder',
    '* OK [CLOSED]',
    '* 4 EXISTS',
    '* OK [UIDVALIDITY 0]',
    '* OK [PERMANENTFLAGS (\\Seen a]b \\*)]',
    '$TAG OK [READ-ONLY] done',
  ];
  const { client } = await scripted(t, [reply, ['* 0 EXISTS', OK], OK, '$TAG NO EXAMINE Unsafe Login']);
  assert.deepEqual(await client.select('inbox'), {
    name: 'INBOX',
    exists: 4,
    uidValidity: undefined,
    uidNext: undefined,
    readOnly: true,
    permanentFlags: new Set(['\\seen', 'a]b', '\\*']),
  });
  const { readOnly, permanentFlags } = await client.select('Sent');
  assert.deepEqual([readOnly, permanentFlags], [false, undefined]);
  await assert.rejects(client.examine('Mute'), { name: 'ProtocolError' });
  await assert.rejects(client.examine('INBOX'), { name: 'CommandError', text: 'EXAMINE Unsafe Login' });
});

test('quotas are given in bytes and messages', async (t) => {
  const reply = ['* QUOTAROOT INBOX ""', '* QUOTA "" (MESSAGE 5 100 STORAGE 2 10)', '* QUOTA free ()', OK];
  const { client } = await scripted(t, [reply], { capabilities: 'QUOTA' });
  assert.deepEqual(await client.quota('INBOX'), [
    { root: '', bytes: { used: 2048, limit: 10_240 }, messages: { used: 5, limit: 100 } },
    { root: 'free', bytes: undefined, messages: undefined },
  ]);
});
