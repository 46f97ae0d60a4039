import assert from 'node:assert/strict';
import { test } from 'node:test';
import { OK, scripted } from './scripted-server.js';

async function fetched(t, uids, query, lines, server) {
  const { client, received } = await scripted(t, [[...lines, OK]], server);
  return { ...(await client.fetch(uids, query)), command: received[0] };
}

const uidsOf = (messages) => messages.map(({ uid }) => uid);
const texts = ({ sections }) => sections.map((section) => section?.toString());

test('split, unordered and unasked-for responses come out as one message for each UID', async (t) => {
  const { messages, unreadable } = await fetched(
    t,
    [71, 70],
    { flags: true, size: true, sections: [{ part: '1' }] },
    [
      '* 9 FETCH (FLAGS (\\Seen))',
      '* 0 FETCH (UID 8 FLAGS ())',
      '* 12 EXISTS',
      '* 4 FETCH (RFC822.SIZE 7)',
      '* 4 FETCH (uid 71 X-NEW (a (b)) FLAGS ())',
      '* 3 FETCH (BODY[1] {4}\r\nok\r\n UID 70)',
      '* 3 FETCH (FLAGS ("\\\\Seen" NIL \\Custom))',
      '* 1 EXPUNGE',
      '* 3 FETCH (FLAGS (\\Deleted))',
    ],
  );
  assert.deepEqual(unreadable, []);
  assert.deepEqual(messages, [
    { uid: 70, flags: new Set(['\\seen', '\\custom']), sections: [Buffer.from('ok\r\n')] },
    { uid: 71, flags: new Set(), size: 7, sections: [undefined] },
  ]);
});

test('a section that is missing is told from one that is empty', async (t) => {
  const sections = ['1', '2', '3', '4', '5'].map((part) => ({ part }));
  const { messages } = await fetched(t, 5, { sections }, [
    '* 1 FETCH (BODY[1] NIL BODY[2] UID 5 BODY[3] "" BODY[4])',
  ]);
  assert.deepEqual(texts(messages[0]), [undefined, undefined, '', undefined, undefined]);
});

test('sections are matched however they are echoed, and cut to what was asked', async (t) => {
  const sections = [
    { fields: ['To', 'Date'] },
    { part: '1', length: 2 },
    { part: '1', length: 4 },
    { part: '1', offset: 4 },
    { part: '2', offset: 1, length: 2 },
  ];
  const { messages, command } = await fetched(t, 5, { sections }, [
    '* 1 FETCH (UID 5 BODY[1]<4> "ef" body[1]<0> "abcdX" BODY[header.fields ("date"  "to")] "h" BODY[2] "whole")',
  ]);
  assert.deepEqual(texts(messages[0]), ['h', 'ab', 'abcd', 'ef', 'ho']);
  assert.equal(
    command,
    'UID FETCH 5 (UID BODY.PEEK[HEADER.FIELDS (TO DATE)] BODY.PEEK[1]<0.4> BODY.PEEK[1]<4.2147483643> BODY.PEEK[2]<1.2>)',
  );
});

test('a section cannot smuggle protocol', async (t) => {
  const { client } = await scripted(t, []);
  for (const section of [
    { part: '1] BODY[' },
    { part: '0' },
    { part: '1\n' },
    { text: 'TEXT]' },
    { text: 'MIME' },
    { fields: [] },
    { fields: ['To)'] },
    { fields: ['To'], text: 'TEXT' },
    { offset: -1 },
    { length: 0 },
    { length: '1> x' },
  ]) {
    await assert.rejects(client.fetch(1, { sections: [section] }), TypeError, JSON.stringify(section));
  }
});

test('odd numbers and dates are read where they can be, and unknown otherwise', async (t) => {
  const { messages, command } = await fetched(
    t,
    [5, 6],
    { size: true, internalDate: true, gmailIds: true },
    [
      '* 1 FETCH (UID 5 RFC822.SIZE 2.5e+06 MODSEQ (-1) INTERNALDATE "00-Jan-0000 00:00:00 +0000")',
      '* 2 FETCH (UID 6 RFC822.SIZE -1 INTERNALDATE " 9-MAR-2026 10:00:00 -0330" X-GM-THRID 18446744073709551615)',
    ],
    { capabilities: 'X-GM-EXT-1' },
  );
  assert.match(command, /X-GM-MSGID X-GM-THRID/);
  assert.deepEqual(
    messages.map(({ size, internalDate, gmailThreadId }) => [size, internalDate, gmailThreadId]),
    [
      [2_500_000, undefined, undefined],
      [undefined, new Date('2026-03-09T13:30:00Z'), '18446744073709551615'],
    ],
  );
});

test('a literal short by its last line end is tolerated; one short by more is not passed off as whole', async (t) => {
  const { messages, unreadable } = await fetched(t, [5, 6], { sections: [{}] }, [
    '* 1 FETCH (UID 5 BODY[] {2}\r\nok\r\n)',
    '* 2 FETCH (UID 6 BODY[] {4}\r\ncaf\xc3\xa9)',
  ]);
  assert.deepEqual([messages.map(texts), unreadable], [[['ok']], [6]]);
});

test('lost framing ends the connection', async (t) => {
  const { client } = await scripted(t, [['* 1 FETCH (UID 5 BODY[] {1}\r\nab\r\nmore text)', OK]]);
  await assert.rejects(client.fetch(5, { sections: [{}] }), { name: 'ProtocolError' });
  await assert.rejects(client.noop(), { name: 'ConnectionError', reason: 'closed' });
});

test('an unbalanced envelope costs only itself, unless it hides something else', async (t) => {
  const { messages, unreadable } = await fetched(t, [5, 6, 7, 8], { flags: true, envelope: true }, [
    '* 1 FETCH (UID 5 FLAGS () ENVELOPE (NIL "a" (b" NIL))',
    '* 2 FETCH (UID 6 ENVELOPE (NIL "open) FLAGS ())',
    '* 3 FETCH (UID 7 FLAGS () ENVELOPE (NIL "a") UID 8 X (" NIL))',
  ]);
  assert.deepEqual(
    messages,
    [5, 7].map((uid) => ({ uid, flags: new Set(), sections: [] })),
  );
  assert.deepEqual(unreadable, [6]);
});

test('an answer with no readable UID casts doubt on every message that did not come', async (t) => {
  for (const line of ['* 2 FETCH (ENVELOPE (("a UID 6)', '* 2 FETCH (RFC822.SIZE 1)', '* 2 FETCH (UID -6)']) {
    const { messages, unreadable } = await fetched(t, [5, 6], {}, ['* 1 FETCH (UID 5)', line]);
    assert.deepEqual([uidsOf(messages), unreadable], [[5], [6]]);
  }
});

test('NO keeps the data that came before it, and throws if there was none', async (t) => {
  const gone = '$TAG NO Some of the requested messages no longer exist.';
  const { client } = await scripted(t, [['* 3 FETCH (UID 70)', gone], gone, '$TAG BAD no folder']);
  const { messages, refusal } = await client.fetch([70, 71], {});
  assert.deepEqual([uidsOf(messages), refusal.status], [[70], 'NO']);
  await assert.rejects(client.fetch(71, {}), { status: 'NO' });
  await assert.rejects(client.fetch(71, {}), { status: 'BAD' });
  assert.deepEqual(await client.fetch([], {}), { messages: [], unreadable: [], refusal: undefined });
});

test("Yahoo's limit is kept to, and what it gives up on is asked for again in smaller pieces", async (t) => {
  const answer = (uid, end = OK) => [`* ${uid} FETCH (UID ${uid})`, end];
  const replies = [answer(2, '$TAG NO [UNAVAILABLE]'), answer(1), answer(3), answer(4)];
  const { client, received } = await scripted(t, replies, { capabilities: 'MESSAGELIMIT=3' });
  const { messages, refusal } = await client.fetch([4, 3, 2, 1], { gmailIds: true });
  assert.deepEqual([uidsOf(messages), refusal], [[1, 2, 3, 4], undefined]);
  assert.deepEqual(
    received,
    ['1:3', '1', '3', '4'].map((set) => `UID FETCH ${set} (UID)`),
  );
});

test('fetchEach asks for a batch only when it is needed, and reports the unreadable at the end', async (t) => {
  const { client, received } = await scripted(t, [
    ['* 1 FETCH (UID 1)', '* 2 FETCH (UID 2 FLAGS (', OK],
    ['* 3 FETCH (UID 1001)', OK],
  ]);
  const messages = client.fetchEach(
    Array.from({ length: 1001 }, (_, index) => index + 1),
    {},
  );
  assert.deepEqual([(await messages.next()).value.uid, received], [1, ['UID FETCH 1:1000 (UID)']]);
  assert.equal((await messages.next()).value.uid, 1001);
  await assert.rejects(messages.next(), { name: 'ProtocolError', message: /UID 2$/ });
});

test('fetchEach sizes its batches by the bodies, and throws a refusal at the end', async (t) => {
  const sizes = [9e6, 1e6, 9e6, 4e7].map(
    (size, index) => `* ${index + 1} FETCH (UID ${index + 1} RFC822.SIZE ${size})`,
  );
  const { client, received } = await scripted(t, [
    [...sizes, OK],
    ['* 1 FETCH (UID 1 BODY[] "a")', '$TAG NO gone'],
    OK,
    OK,
  ]);
  const messages = client.fetchEach([1, 2, 3, 4], { sections: [{}] });
  assert.deepEqual(texts((await messages.next()).value), ['a']);
  await assert.rejects(messages.next(), { text: 'gone' });
  assert.deepEqual(
    received.slice(1),
    ['1:2', '3', '4'].map((set) => `UID FETCH ${set} (UID BODY.PEEK[])`),
  );
});
