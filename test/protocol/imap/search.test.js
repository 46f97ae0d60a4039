import assert from 'node:assert/strict';
import { test } from 'node:test';
import { OK, scripted, utf8 } from './scripted-server.js';

test('criteria become the plainest keys that say the same', async (t) => {
  const cases = [
    [{ from: undefined }, 'ALL'],
    [{ subject: 'a "b" \\', seen: false, flagged: true }, 'UNSEEN FLAGGED SUBJECT "a \\"b\\" \\\\"'],
    [
      { since: '2026-03-05', before: '2026-12-31', larger: 0 },
      'SINCE 05-Mar-2026 BEFORE 31-Dec-2026 LARGER 0',
    ],
    [{ header: [{ name: 'List-Id', value: '' }], uids: [9, 2, 1] }, 'UID 1:2,9 HEADER "List-Id" ""'],
    [{ anyOf: [{ to: 'a' }, { cc: 'b', deleted: true }, {}] }, 'OR TO "a" OR (DELETED CC "b") ALL'],
    [
      { allOf: [{ body: 'a' }, { text: 'b' }], not: { answered: true, from: 'c' } },
      'BODY "a" TEXT "b" NOT (ANSWERED FROM "c")',
    ],
    [{ anyOf: [], not: { uids: [] } }, 'NOT ALL NOT NOT ALL'],
  ];
  const { client, received } = await scripted(
    t,
    cases.map(() => OK),
  );
  for (const [criteria] of cases) await client.search(criteria);
  assert.deepEqual(
    received.map((line) => line.replace('UID SEARCH ', '')),
    cases.map(([, keys]) => keys),
  );
});

test('8-bit terms get CHARSET and a literal; a line break gets only the literal', async (t) => {
  const { client, received } = await scripted(t, ['+', OK, '+', [], OK]);
  await client.search({ subject: 'счёт' });
  await client.search({ subject: 'a\r\nb' });
  assert.deepEqual(received, [
    'UID SEARCH CHARSET UTF-8 SUBJECT {8}',
    utf8('счёт'),
    'UID SEARCH SUBJECT {4}',
    'a',
    'b',
  ]);
});

test('criteria that cannot be meant are refused before anything is sent', async (t) => {
  const { client } = await scripted(t, []);
  for (const criteria of [
    { body: 'a\0' },
    { since: '2026-02-30' },
    { before: 'today' },
    { larger: '1 ALL' },
    { unseen: true },
    { not: { uids: [0] } },
  ]) {
    await assert.rejects(client.search(criteria), TypeError);
  }
  await assert.rejects(client.sortByArrival({}), { name: 'UnsupportedError', capability: 'SORT' });
});

test('every shape of answer is understood', async (t) => {
  const cases = [
    [[], ''],
    [['* SEARCH'], ''],
    [['* ESEARCH (TAG "$TAG") UID'], ''],
    [['* SEARCH 9  4 ', '* SEARCH 5 (MODSEQ 77)'], '4:5,9'],
    [['* ESEARCH (TAG "other") UID ALL 1', '* ESEARCH (TAG "$TAG") UID COUNT 4 X (1) ALL 7:5,2'], '2,5:7'],
    [['* ESEARCH UID ALL 1:4294967295'], '1:4294967295'],
  ];
  const { client, received } = await scripted(
    t,
    cases.map(([lines]) => [lines, OK].flat()),
    { capabilities: 'ESEARCH' },
  );
  for (const [, expected] of cases) assert.equal(String((await client.search({})).uids), expected);
  assert.equal(received[0], 'UID SEARCH RETURN (ALL) ALL');
});

test('an unreadable answer or a refusal is never an empty result', async (t) => {
  const lines = [
    'SEARCH 1 x',
    'SEARCH 0',
    'SEARCH 1 (',
    'ESEARCH UID ALL 1:*',
    'ESEARCH UID ALL',
    'ESEARCH ALL 1',
    'ESEARCH UID ALL 1 2 3',
  ];
  const { client } = await scripted(t, [
    ...lines.map((line) => [`* ${line}`, OK]),
    '$TAG NO [BADCHARSET (US-ASCII)] no',
  ]);
  for (const line of lines) await assert.rejects(client.search({}), { name: 'ProtocolError' }, line);
  await assert.rejects(client.search({ subject: 'é' }), { name: 'CommandError', code: 'BADCHARSET' });
});

test("the server's timing and its message limit are passed on", async (t) => {
  const { client } = await scripted(t, [
    '$TAG OK Search completed (1.200 + 0.100 + 0.001 secs).',
    '$TAG OK [MESSAGELIMIT 1000 5200] partial',
    ['* NO [MESSAGELIMIT 1000 5200]', OK],
  ]);
  for (const expected of [
    [1.301, false],
    [undefined, true],
    [undefined, true],
  ]) {
    const { serverSeconds, partial } = await client.search({});
    assert.deepEqual([serverSeconds, partial], expected);
  }
});

test('a long set of UIDs is searched in short commands, and hits outside it are dropped', async (t) => {
  const uids = Array.from({ length: 300 }, (_, index) => 1000 + 2 * index);
  const replies = [['* SEARCH 41 1000', OK], OK, ['* SEARCH 1598', OK], ['* SORT 1598 1001 1000', OK]];
  const { client, received } = await scripted(t, replies, { capabilities: 'SORT' });
  assert.deepEqual([...(await client.search({ uids: uids.values() })).uids], [1000, 1598]);
  assert.ok(received.length === 3 && received.every((line) => line.length < 900));
  assert.deepEqual((await client.sortByArrival({ uids })).uids, [1598, 1000]);
  assert.equal(received[3], 'UID SORT (ARRIVAL) US-ASCII UID 1000:1598');
});

test('sorted ranges keep their order, and are expanded only so far', async (t) => {
  const replies = ['9,3:5,1', '1:4294967295'].map((set) => [`* ESEARCH (TAG "$TAG") UID ALL ${set}`, OK]);
  const { client } = await scripted(t, replies, { capabilities: 'SORT ESORT' });
  assert.deepEqual((await client.sortByArrival({})).uids, [9, 3, 4, 5, 1]);
  await assert.rejects(client.sortByArrival({}), { name: 'LimitError' });
});
