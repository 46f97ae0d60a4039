import assert from 'node:assert/strict';
import { getEventListeners } from 'node:events';
import { test } from 'node:test';
import { GRACE_PERIOD, MAX_COLLECTED, MAX_IN_FLIGHT } from '#dist/protocol/imap/limits.js';
import { Job, Pipeline } from '#dist/protocol/imap/pipeline.js';
import { UidSet } from '#dist/protocol/imap/uid-set.js';
import { held, OK, scripted } from './scripted-server.js';

const DOVECOT = { name: 'Dovecot', capabilities: 'ESEARCH' };

/** A pipeline without a socket, with these commands submitted. */
function driven(commands, mayOverlap = true) {
  const written = [];
  const pipeline = new Pipeline({
    write: (bytes) => written.push(bytes),
    mayOverlap: () => mayOverlap,
    longestUnasked: () => -1,
  });
  const events = { started() {}, completed() {}, failed() {} };
  for (const command of commands) pipeline.submit(new Job({ name: 'X', ...command }, events));
  return { pipeline, written };
}

test('commands overlap only where their answers cannot be confused', () => {
  const read = { overlap: {} };
  const about = (subject, uids) => ({ overlap: { subject, uids: uids && UidSet.of(uids) } });
  for (const [commands, started] of [
    [[read, read, {}, read], 2],
    [[{}, read], 1],
    [[about('a'), about('b'), about('a'), read], 2],
    [[about('a', [1, 2]), about('a', [3]), about('a', [2])], 2],
    [[{ ...read, args: [Buffer.from('é')] }, read], 1],
    [Array(100).fill(read), MAX_IN_FLIGHT],
  ]) {
    assert.equal(driven(commands).written.length, started);
  }
  assert.equal(driven([read, read], false).written.length, 1);
});

test('a server cannot make one command collect without end', () => {
  const { pipeline } = driven([{ claim: () => true }]);
  pipeline.receive({ type: 'data' }, MAX_COLLECTED);
  assert.throws(() => pipeline.receive({ type: 'data' }, 1), { name: 'LimitError' });
});

test('on Dovecot, reads go out together and are answered in any order', async (t) => {
  const answers = [
    '* STATUS b (MESSAGES 2)',
    '* 2 FETCH (UID 2 RFC822.SIZE 20)',
    '* ESEARCH (TAG "a4") UID ALL 4',
    '* ESEARCH (TAG "a3") UID ALL 3',
    '* 1 FETCH (UID 1 RFC822.SIZE 10)',
    '* STATUS a (MESSAGES 1)',
    ...[6, 2, 4, 3, 1, 5].map((number) => `a${number} OK done`),
  ];
  const { client } = await scripted(t, [[], [], [], [], [], answers], DOVECOT);
  const results = await Promise.all([
    ...[1, 2].map(async (uid) => (await client.fetch(uid, { size: true })).messages[0].size),
    ...['x', 'y'].map(async (body) => String((await client.search({ body })).uids)),
    ...['a', 'b'].map(async (name) => (await client.status(name)).messages),
  ]);
  assert.deepEqual(results, [10, 20, '3', '4', 1, 2]);
});

test('damage that names no message is reported to every FETCH in flight', async (t) => {
  const answers = ['* 1 FETCH (UID 1)', '* 2 FETCH (((', 'a1 OK', 'a2 OK'];
  const { client } = await scripted(t, [[], answers], DOVECOT);
  const results = await Promise.all([client.fetch(1, {}), client.fetch(2, {})]);
  assert.deepEqual(
    results.map(({ unreadable }) => unreadable),
    [[], [2]],
  );
});

test('elsewhere a read waits its turn, and can be withdrawn while it does', async (t) => {
  const { reply, arrived } = held();
  const { client, received } = await scripted(t, [reply, OK]);
  const controller = new AbortController();
  const first = client.noop();
  const withdrawn = assert.rejects(client.status('a', controller), { message: 'enough' });
  const { tag, socket } = await arrived;
  controller.abort(new Error('enough'));
  socket.write(`${tag} OK\r\n`);
  await Promise.all([first, withdrawn, client.noop()]);
  await assert.rejects(client.noop(controller), { message: 'enough' });
  assert.deepEqual(received, ['NOOP', 'NOOP']);
});

test("an abandoned command's late answer reaches nobody else", async (t) => {
  const { reply, arrived } = held();
  const { client } = await scripted(t, [reply, ['* SEARCH 2', OK]]);
  t.mock.timers.enable({ apis: ['setTimeout'] });
  const controller = new AbortController();
  const abandoned = assert.rejects(client.search({}, controller), { name: 'AbortError' });
  const { tag, socket } = await arrived;
  controller.abort();
  await abandoned;
  socket.write(`* SEARCH 1\r\n${tag} OK\r\n`);
  assert.deepEqual([...(await client.search({})).uids], [2]);
  t.mock.timers.tick(GRACE_PERIOD);
  assert.ok(client.isOpen);
});

test('an abandoned command that does not finish soon ends the connection', async (t) => {
  const { client } = await scripted(t, [[]]);
  t.mock.timers.enable({ apis: ['setTimeout'] });
  const controller = new AbortController();
  const abandoned = assert.rejects(client.noop(controller), { name: 'AbortError' });
  controller.abort();
  await abandoned;
  assert.ok(client.isOpen);
  t.mock.timers.tick(GRACE_PERIOD);
  assert.equal(client.isOpen, false);
});

test('silence, BYE and an unknown tag each end the connection and fail all that is pending', async (t) => {
  for (const [reply, expected, timeout] of [
    [[], { reason: 'timeout' }, 10],
    ['* BYE closing', { reason: 'closed', detail: 'closing' }],
    ['z9 OK done', { name: 'ProtocolError' }],
  ]) {
    const { client } = await scripted(t, [reply]);
    await Promise.all([
      assert.rejects(client.search({}, { timeout }), expected),
      assert.rejects(client.noop(), { name: 'ConnectionError' }),
      client.closed,
    ]);
    await client.logout();
  }
});

test('a finished command leaves no listener on its signal', async (t) => {
  const { client } = await scripted(t, [OK, '$TAG NO', ['* BYE', OK]]);
  const { signal } = new AbortController();
  const before = client.bytesReceived;
  await client.noop({ signal, timeout: Infinity });
  assert.equal(client.bytesReceived - before, 'a1 OK done\r\n'.length);
  await assert.rejects(client.noop({ signal }), { name: 'CommandError', text: '' });
  await client.logout({ signal });
  assert.deepEqual([getEventListeners(signal, 'abort'), client.isOpen], [[], false]);
});
