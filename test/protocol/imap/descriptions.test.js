import assert from 'node:assert/strict';
import { test } from 'node:test';
import { OK, scripted, utf8 } from './scripted-server.js';

/** The message that these items describe. What follows them must come through whatever they hold. */
async function described(t, items) {
  const { client } = await scripted(t, [[`* 1 FETCH (${items} RFC822.SIZE 9 UID 5)`, OK]]);
  const [message] = (await client.fetch(5, { envelope: true, structure: true, size: true })).messages;
  assert.equal(message.size, 9);
  return message;
}

const flatten = (part) => [part, ...part.children.flatMap(flatten)];
const outline = (root) =>
  flatten(root).map((part) =>
    [part.id, part.type, part.disposition, part.filename].filter(Boolean).join(' '),
  );
const TEXT = '("TEXT" "PLAIN" NIL NIL NIL "7BIT" 1 1)';
const ENVELOPE = '(NIL "Hi" NIL NIL NIL NIL NIL NIL NIL NIL)';

test('an envelope is decoded, raw 8-bit text and all', async (t) => {
  const from = `((${utf8('"Zoë"')} NIL "zoe" "example.org"))`;
  const subject = '=?utf-8?Q?caf=C3?=\r\n =?utf-8?Q?=A9?=';
  const { envelope } = await described(
    t,
    `ENVELOPE ("Mon, 9 Mar 2026 10:00:00 +0100" {${subject.length}}\r\n${subject} ${from} ${from} ` +
      '((NIL NIL "list" "example.org")) NIL NIL NIL "<a@x> (old) <b@x>" "<c@x>")',
  );
  assert.deepEqual(envelope, {
    date: new Date('2026-03-09T09:00:00Z'),
    subject: 'café',
    from: [{ name: 'Zoë', address: 'zoe@example.org' }],
    replyTo: [{ name: '', address: 'list@example.org' }],
    to: [],
    cc: [],
    bcc: [],
    messageId: '<c@x>',
    inReplyTo: ['<a@x>', '<b@x>'],
  });
});

test('raw 8-bit text that is not UTF-8 is read in a legacy charset', async (t) => {
  const { envelope } = await described(t, `ENVELOPE ${ENVELOPE.replace('Hi', 'Caf\xe9 at noon')}`);
  assert.equal(envelope.subject, 'Café at noon');
});

for (const [title, [list, expected]] of Object.entries({
  'NIL entries and spaces': [
    'NIL (NIL NIL "a" "x") (NIL NIL "b" "x")',
    [
      ['', 'a@x'],
      ['', 'b@x'],
    ],
  ],
  'a group': ['(NIL NIL "team" NIL)(NIL NIL "a" "x")(NIL NIL NIL NIL)', [['', 'a@x']]],
  'no domain, before a group': ['(NIL NIL "root" NIL)(NIL NIL "team" NIL)(NIL NIL NIL NIL)', [['', 'root']]],
  "Dovecot's placeholders": [
    '(NIL NIL "root" "MISSING_DOMAIN")("Bob" NIL "MISSING_MAILBOX" "MISSING_DOMAIN")',
    [
      ['', 'root'],
      ['Bob', ''],
    ],
  ],
  "Gmail's swap": ['("<bob@example.org>" NIL "Bob" NIL)', [['Bob', 'bob@example.org']]],
  'a mailbox that poses as an address': [
    '(NIL NIL "boss@bank" "x")(NIL NIL "=?utf-8?Q?a?=" "x")',
    [
      ['', '"boss@bank"@x'],
      ['', '=?utf-8?Q?a?=@x'],
    ],
  ],
})) {
  test(`addresses: ${title}`, async (t) => {
    const { envelope } = await described(
      t,
      `ENVELOPE (NIL NIL NIL NIL NIL (${String(list)}) NIL NIL NIL NIL)`,
    );
    assert.deepEqual(
      envelope.to.map(({ name, address }) => [name, address]),
      expected,
    );
  });
}

test('an envelope may lack its last fields, stand in extra parentheses or hold a bare quote', async (t) => {
  for (const [items, subject] of [
    ['ENVELOPE (NIL "Hi" NIL NIL NIL NIL NIL NIL)', 'Hi'],
    [`(ENVELOPE ${ENVELOPE})`, 'Hi'],
    [`ENVELOPE (${ENVELOPE})`, 'Hi'],
    [`ENVELOPE ${ENVELOPE.replace('Hi', 'the "memo"')}`, 'the "memo"'],
  ]) {
    assert.equal((await described(t, items)).envelope.subject, subject);
  }
});

test('an envelope whose fields have slipped is unknown, and the structure survives it', async (t) => {
  for (const bad of [
    'NIL',
    '()',
    ENVELOPE.replace('Hi', 'say "hi" now'),
    '(NIL "a" b" NIL NIL NIL NIL NIL NIL)',
  ]) {
    const { envelope, structure } = await described(t, `ENVELOPE ${bad} BODYSTRUCTURE ${TEXT}`);
    assert.deepEqual([envelope, structure.type], [undefined, 'text/plain']);
  }
});

test("a part's fields are all read", async (t) => {
  const { structure } = await described(
    t,
    `BODYSTRUCTURE ("TEXT" "CSV" ("CHARSET" "UTF-8" "NAME" "old") "<id@x>" NIL "BASE64" 80 2 NIL ` +
      `("INLINE" ("filename*0*" "utf-8''caf%C3" "filename*1*" "%A9.csv")) ("en" "de") NIL)`,
  );
  assert.deepEqual(structure, {
    id: '1',
    type: 'text/csv',
    parameters: new Map([
      ['charset', 'UTF-8'],
      ['name', 'old'],
    ]),
    encoding: 'base64',
    size: 80,
    disposition: 'inline',
    filename: 'café.csv',
    contentId: 'id@x',
    children: [],
  });
});

const enclosing = (body) =>
  `("message" "rfc822" NIL NIL NIL "7bit" 9 ${ENVELOPE} ${body} 1 NIL ("attachment" NIL))`;
for (const [title, [structure, expected]] of Object.entries({
  'enclosed messages': [
    `(${enclosing(TEXT)}${enclosing(`(${TEXT} "mixed")`)} "mixed")`,
    [
      'multipart/mixed',
      '1 message/rfc822 attachment',
      '1.1 text/plain',
      '2 message/rfc822 attachment',
      '2 multipart/mixed',
      '2.1 text/plain',
    ],
  ],
  'a message described as a basic part': [
    '("message" "rfc822" NIL NIL NIL "7bit" 9 NIL ("inline" NIL))',
    ['1 message/rfc822 inline'],
  ],
  'a multipart without children': [
    `(("ALTERNATIVE" ("BOUNDARY" "b") NIL NIL)${TEXT} "MIXED")`,
    ['multipart/mixed', '1 multipart/alternative', '2 text/plain'],
  ],
  'NIL for the children': ['(NIL "alternative" ("boundary" "b") NIL NIL)', ['multipart/alternative']],
  'no type': ['(NIL NIL NIL NIL NIL "7BIT" 0 NIL NIL NIL NIL)', ['1 text/plain']],
  'NIL for the subtype': ['("image" NIL NIL NIL NIL NIL -1)', ['1 application/octet-stream']],
  'no subtype at all': ['("pdf" ("name" "a.pdf") NIL NIL "base64" 9)', ['1 application/pdf a.pdf']],
  'NIL among the parameters': [
    '("text" "plain" ("charset" NIL NIL NIL "name" "=?utf-8?Q?=C3=A9?=") NIL NIL NIL 1.2e+06 1)',
    ['1 text/plain é'],
  ],
  'no line count': [
    '("text" "plain" NIL NIL NIL "7bit" 1 NIL ("attachment" ("filename" "a")) NIL)',
    ['1 text/plain attachment a'],
  ],
  'a bare disposition': ['("image" "png" NIL NIL NIL "base64" 1 NIL "INLINE")', ['1 image/png inline']],
  'languages and no disposition': [
    '("image" "png" NIL NIL NIL "base64" 1 NIL NIL ("en" "de"))',
    ['1 image/png'],
  ],
  'unescaped quotes': ['("application" "pdf" NIL NIL ""memo"" "base64" 900)', ['1 application/pdf']],
})) {
  test(`structure: ${title}`, async (t) => {
    assert.deepEqual(outline((await described(t, `BODYSTRUCTURE ${String(structure)}`)).structure), expected);
  });
}

const nested = (levels) => `${'('.repeat(levels - 1)}${TEXT}${' "mixed")'.repeat(levels - 1)}`;

test('a structure may nest 64 levels deep', async (t) => {
  assert.equal(flatten((await described(t, `BODYSTRUCTURE ${nested(64)}`)).structure).length, 64);
});

test('a structure that is too deep or has a senseless part is unknown, and the envelope survives it', async (t) => {
  for (const bad of [
    nested(65),
    nested(100_000),
    'NIL',
    `(${TEXT}("a" "b") "mixed")`,
    enclosing('("a" "b")'),
  ]) {
    const { envelope, structure } = await described(t, `BODYSTRUCTURE ${bad} ENVELOPE ${ENVELOPE}`);
    assert.deepEqual([envelope.subject, structure], ['Hi', undefined]);
  }
});
