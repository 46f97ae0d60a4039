import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseAddresses } from '#dist/mime/address.js';
import { parseDate } from '#dist/mime/date.js';
import { envelopeOf } from '#dist/mime/envelope.js';
import { parseHeaders } from '#dist/mime/headers.js';
import { parseMessageIds } from '#dist/mime/message-id.js';
import { decodeParameters } from '#dist/mime/parameters.js';
import { decodeHeaderText } from '#dist/mime/words.js';

function table(what, run, rows) {
  for (const [input, expected] of rows) {
    test(`${what} ${JSON.stringify(input)}`, () => assert.deepEqual(run(input), expected));
  }
}

table('text', (text) => decodeHeaderText(Buffer.from(text)), [
  [' one\r\n\ttwo ', 'one two'],
  ['Zoë =?latin1?q?=E9t=e9_x?=!', 'Zoë été x!'],
  ['=?utf-8?q?a?=\r\n =?koi8-r?b?5ME=?= b', 'aДа b'],
  ['=?utf-8?b?0JTQ?= =?UTF-8?q?=B0?=', 'Да'],
  ['=?utf-8?b?0JTQs?= =?utf-8?b?A==?=', 'Да'],
  ['=?utf-8?b?YQ?= =?utf-8?b?Yg?=', 'ab'],
  ['=?utf-8?q?=D?= =?utf-8?q?0=94?=', 'Д'],
  ['=?utf-8*en?q?two words?=', 'two words'],
  ['=?utf-8?q?who?_me??=', 'who? me?'],
  ['=?utf-16?b?//5hAA==?= =?utf-16?b?//5iAA==?=', 'ab'],
  ['=?x-unknown?q?caf=E9?=', 'café'],
  ['=?utf-8?q?=3D=3Futf-8=3Fq=3Fa=3F=3D?=', '=?utf-8?q?a?='],
  ['=?utf-8?q?never closed', '=?utf-8?q?never closed'],
]);

const parameters = (pairs) =>
  decodeParameters(Object.entries(pairs).map(([name, value]) => [name, Buffer.from(value)]));
table('parameters', (pairs) => Object.fromEntries(parameters(pairs)), [
  [{ 'name*1*': '%A9.csv', 'NAME*0*': "utf-8'fr'caf%C3", name: 'cafe.csv' }, { name: 'café.csv' }],
  [{ 'name*0*': "koi8-r''%E4%C1", 'name*1': '%20.txt' }, { name: 'Да%20.txt' }],
  [{ 'name*0': '=?utf-8?b?0JT', 'name*1': 'QsA==?=' }, { name: 'Да' }],
  [{ 'name*': 'a%20b' }, { name: 'a b' }],
  [
    { name: '=?utf-8?q?=C3=A9?=', boundary: '=?a?q?b?=' },
    { name: 'é', boundary: '=?a?q?b?=' },
  ],
]);

table('date', (text) => parseDate(text)?.toISOString().slice(0, 19), [
  ['Thu, 5 Mar 2026 12:07:02 +0300 (MSK)', '2026-03-05T09:07:02'],
  [' 5-Mar-2026 12:07:02 -0330', '2026-03-05T15:37:02'],
  ['21 Nov 97 09(comment):  55 : 06 EST', '1997-11-21T14:55:06'],
  ['Thu Mar  5 12:07:02 2026', '2026-03-05T12:07:02'],
  ['March 5, 2026 1:07 PM GMT+1', '2026-03-05T12:07:00'],
  ['2026-03-05T12:07:02.5+05:30', '2026-03-05T06:37:02'],
  ['mar, 5 May 26 00:00 XYZ', '2026-05-05T00:00:00'],
  ['00-Jan-0000 00:00:00 +0000', undefined],
  ['30 Feb 2026 10:00 +0000', undefined],
  ['5 Mar 2026 25:00 +0000', undefined],
  ['soon', undefined],
]);

table('ids', parseMessageIds, [
  ['<a@x>,<b@\t x> (not <c@x>) <>', ['<a@x>', '<b@x>']],
  ["Ann's message of Monday <a@x>", ['<a@x>']],
  ['a@x b@x', ['<a@x>', '<b@x>']],
  ['=?utf-8?q?=3Ca=40x=3E?=', ['<a@x>']],
  ['your last message', []],
]);

table('addresses', (text) => parseAddresses(text).map(({ name, address }) => `${name}|${address}`), [
  ['a@x, "Lee, \\"Sam\\"" <s@x>', ['|a@x', 'Lee, "Sam"|s@x']],
  ['Team: a@x, B <b@x>;, c@x', ['|a@x', 'B|b@x', '|c@x']],
  ['undisclosed-recipients:;', []],
  ['a@x (Ann (A) Lee), <b@x> (Bob)', ['Ann (A) Lee|a@x', 'Bob|b@x']],
  ['Pete(nice) <pete(his)@x(host)>', ['Pete(nice)|pete@x']],
  ['<@relay,@other:a@x>', ['|a@x']],
  ['john . doe @ x . y', ['|john.doe@x.y']],
  ['"a b"@x, <"c>d"@x>, e@[IPv6:2001:db8::1]', ['|"a b"@x', '|"c>d"@x', '|e@[IPv6:2001:db8::1]']],
  ['Lee, Sam <s@x>', ['Lee, Sam|s@x']],
  ['=?utf-8?q?Lee,_Sam?= <s@x>', ['Lee, Sam|s@x']],
  ['=?utf-8?q?=3Cboss=40x=3E=2C?= <s@y>', ['<boss@x>,|s@y']],
  ['=?utf-8?q?boss@x?=', ['boss@x|']],
  ['boss@x <s@y>', ['boss@x|s@y']],
  ['A <a@x> B <b@x>; c@x d@x', ['A|a@x', 'B|b@x', '|c@x', '|d@x']],
  ['Ann Lee a@x', ['Ann Lee|a@x']],
  ['root, a@x', ['|root', '|a@x']],
  ['"Ann <a@x>, B :-( <b@x', ['Ann|a@x', '-(|b@x']],
  ['Daemon <>', ['Daemon|']],
]);

test('fields are found in any case, and stop at the empty line', () => {
  const headers = parseHeaders(Buffer.from('X-A: 1\r\nnot a field\r\nx-a :\r\n 2\r\nEmpty:\r\n\r\nBody: 3'));
  assert.deepEqual(
    headers.fields.map(({ name, raw }) => [name, raw.toString()]),
    [
      ['x-a', '1'],
      ['x-a', '\r\n 2'],
      ['empty', ''],
    ],
  );
  assert.deepEqual([headers.get('X-a'), headers.all('x-a'), headers.get('empty')], ['1', ['1', '2'], '']);
  assert.deepEqual(
    [headers.has('empty'), headers.has('body'), headers.get('body')],
    [true, false, undefined],
  );
});

test('an envelope takes addresses from every field of a name', () => {
  const text = 'To: a@x,\nb@x\nTo: c@x\nMessage-ID: 1@x\nIn-Reply-To: <0@x>\nDate: 1 Jan 2026 00:00 GMT\n';
  assert.deepEqual(envelopeOf(parseHeaders(Buffer.from(text))), {
    date: new Date('2026-01-01Z'),
    subject: '',
    from: [],
    replyTo: [],
    to: ['a@x', 'b@x', 'c@x'].map((address) => ({ name: '', address })),
    cc: [],
    bcc: [],
    messageId: '<1@x>',
    inReplyTo: ['<0@x>'],
  });
});
