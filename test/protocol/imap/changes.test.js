import assert from 'node:assert/strict';
import { test } from 'node:test';
import { held, OK, scripted } from './scripted-server.js';

const FULL = { capabilities: 'MOVE UIDPLUS LITERAL+' };
const UNKNOWN = { name: 'OutcomeUnknownError' };

test('flags are added and removed, never replaced, and reported as the server gave them', async (t) => {
  const reply = ['* 1 FETCH (FLAGS (\\Seen $Paid) UID 5)', '* 2 FETCH (UID 9 FLAGS ())', OK];
  const { client, received } = await scripted(t, [reply, OK]);
  assert.deepEqual(
    await client.addFlags([5, 6], ['\\seen', '$Paid']),
    new Map([[5, new Set(['\\seen', '$paid'])]]),
  );
  assert.deepEqual(await client.removeFlags(999, ['\\Flagged']), new Map());
  for (const flags of [['a b'], ['a)'], ['é'], [''], ['a\n'], 'Paid'])
    await assert.rejects(client.addFlags(5, flags), TypeError);
  assert.deepEqual(received, ['UID STORE 5:6 +FLAGS (\\Seen $Paid)', 'UID STORE 999 -FLAGS (\\Flagged)']);
});

test('COPYUID is taken wherever it stands', async (t) => {
  const code = '[COPYUID 3 9,8 51:52]';
  for (const reply of [
    [`* OK ${code}`, OK],
    `$TAG OK ${code} done`,
    [code, '* 2 EXPUNGE', OK],
    [`* ${code}`, OK],
  ]) {
    const { client } = await scripted(t, [reply], FULL);
    assert.deepEqual(await client.move([8, 9], 'Old'), {
      uidValidity: 3,
      uids: new Map([
        [9, 51],
        [8, 52],
      ]),
    });
  }
});

test('a COPYUID that makes no sense does not fail the copy', async (t) => {
  for (const sets of [' ', '8 51:52', '1:4294967295 1:4294967295', '7 51']) {
    const { client } = await scripted(t, [`$TAG OK [COPYUID 3 ${sets}] done`]);
    assert.equal((await client.copy(8, 'Old')).uids.size, 0);
  }
});

test('nothing stands in for a missing or refused MOVE or UID EXPUNGE', async (t) => {
  const bare = await scripted(t, []);
  await assert.rejects(bare.client.move(8, 'Old'), { name: 'UnsupportedError', capability: 'MOVE' });
  await assert.rejects(bare.client.expunge(8), { name: 'UnsupportedError', capability: 'UIDPLUS' });
  const { client, received } = await scripted(t, ['$TAG NO operation not allowed', OK], FULL);
  await assert.rejects(client.move(8, 'All Mail'), { name: 'CommandError' });
  await client.expunge([]);
  await client.expunge(8);
  assert.deepEqual(received, ['UID MOVE 8 "All Mail"', 'UID EXPUNGE 8']);
});

test('APPEND sends CRLF line ends and a last one', async (t) => {
  const { client, received } = await scripted(t, [
    '+',
    [],
    [],
    '+ needless\r\n* 1 EXISTS',
    '$TAG OK [APPENDUID 3 51]',
  ]);
  const details = { flags: ['\\Draft'], date: new Date('2026-03-05T01:02:03Z') };
  assert.deepEqual(await client.append('Drafts', Buffer.from('A: b\n\r\nc'), details), {
    uid: 51,
    uidValidity: 3,
  });
  assert.deepEqual(received, [
    'APPEND "Drafts" (\\Draft) "05-Mar-2026 01:02:03 +0000" {11}',
    'A: b',
    '',
    'c',
    '',
  ]);
});

test('APPEND refuses at once what cannot be stored', async (t) => {
  const { client } = await scripted(t, [], { capabilities: 'APPENDLIMIT=10' });
  await assert.rejects(client.append('a', 'x'.repeat(9)), { name: 'LimitError', limit: 10 });
  await assert.rejects(client.append('a', 'x\0'), TypeError);
  await assert.rejects(client.append('a', ''), TypeError);
  await assert.rejects(client.append('a', 'x', { date: new Date(NaN) }), TypeError);
});

test('after a refused literal, none of it is sent', async (t) => {
  const { client, received } = await scripted(t, ['$TAG NO [TRYCREATE] no such folder', OK]);
  await Promise.all([assert.rejects(client.append('No', 'z LOGOUT'), { code: 'TRYCREATE' }), client.noop()]);
  assert.deepEqual(received, ['APPEND "No" {10}', 'NOOP']);
});

test('LITERAL- spares the wait only up to 4,096 bytes', async (t) => {
  const { client, received } = await scripted(t, [[], [], OK, '+', [], OK], { capabilities: 'LITERAL-' });
  await client.append('a', 'x'.repeat(4094));
  await client.append('a', 'x'.repeat(4095));
  assert.deepEqual([received[0], received[3]], ['APPEND "a" {4096+}', 'APPEND "a" {4097}']);
});

test('every change that was sent and not confirmed has an unknown outcome', async (t) => {
  const changes = [
    (client, options) => client.addFlags(1, ['a'], options),
    (client, options) => client.removeFlags(1, ['a'], options),
    (client, options) => client.copy(1, 'a', options),
    (client, options) => client.move(1, 'a', options),
    (client, options) => client.expunge(1, options),
    (client, options) => client.append('a', 'x', {}, options),
    (client, options) => client.create('a', options),
    (client, options) => client.subscribe('a', options),
  ];
  for (const change of changes) {
    for (const mishap of ['cut', 'bye', 'abort', 'timeout']) {
      const controller = new AbortController();
      const reply = ({ socket }) => {
        if (mishap === 'cut') socket.destroy();
        if (mishap === 'abort') controller.abort();
        return mishap === 'bye' ? '* BYE closing' : [];
      };
      const { client } = await scripted(t, [reply, [], []], FULL);
      const options = { signal: controller.signal, timeout: mishap === 'timeout' ? 5 : undefined };
      await assert.rejects(change(client, options), UNKNOWN);
    }
  }
});

test('a change that never left fails plainly', async (t) => {
  const { client } = await scripted(t, [[OK, '* BYE closing']], FULL);
  await Promise.all([
    client.noop(),
    assert.rejects(client.move(1, 'a'), { name: 'ConnectionError', detail: 'closing' }),
  ]);
  await assert.rejects(client.move(1, 'a'), { name: 'ConnectionError' });
});

test('an APPEND abandoned before its go-ahead has not happened, and ends the connection', async (t) => {
  const { reply, arrived } = held();
  const { client } = await scripted(t, [reply]);
  const controller = new AbortController();
  void arrived.then(() => controller.abort());
  await assert.rejects(client.append('a', 'x', {}, controller), { name: 'AbortError' });
  assert.equal(client.isOpen, false);
});

test('a long change that fails halfway does not look as if nothing had happened', async (t) => {
  const uids = Array.from({ length: 200 }, (_, index) => 1000 + 2 * index);
  for (const replies of [[[OK, '* BYE closing']], [OK, '$TAG NO [OVERQUOTA] full']]) {
    const { client } = await scripted(t, replies, FULL);
    await assert.rejects(client.move(uids, 'a'), UNKNOWN);
  }
});
