import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parseMessage } from '#dist/mime/parse.js';
import { findPart, isBrokenStructure, isEmbedded, selectParts } from '#dist/mime/select.js';
import { decodePartText } from '#dist/mime/text.js';
import { seeded } from '../support/random.js';

const parse = (text) => parseMessage(Buffer.from(text));
const flatten = (part) => [part, ...part.children.flatMap(flatten)];
const leaf = (type, fields = '', body = 'x') => `Content-Type: ${type}\n${fields}\n${body}`;
let boundaries = 0;
function multipart(subtype, ...parts) {
  const boundary = `b:${boundaries++}`;
  const body = parts.map((part) => `--${boundary}\n${part}\n`).join('');
  return leaf(`multipart/${subtype}; boundary="${boundary}"`, '', `${body}--${boundary}--`);
}
const PLAIN = leaf('text/plain');
const HTML = leaf('text/html');
const IMAGE = leaf('image/png', 'Content-ID: <i@x>\n');
const enclosed = (message) => leaf('message/rfc822', '', `Subject: inner\n${message}`);

test('parts are numbered as in IMAP', () => {
  const inner = multipart('alternative', PLAIN, HTML);
  const { structure, content } = parse(multipart('mixed', PLAIN, enclosed(inner), enclosed(PLAIN)));
  assert.deepEqual(
    flatten(structure).map(({ id, type }) => `${id} ${type}`),
    [
      ' multipart/mixed',
      '1 text/plain',
      '2 message/rfc822',
      '2 multipart/alternative',
      '2.1 text/plain',
      '2.2 text/html',
      '3 message/rfc822',
      '3.1 text/plain',
    ],
  );
  assert.equal(content('2').toString(), `Subject: inner\n${inner}`);
  assert.equal(findPart(structure, '2').envelope.subject, 'inner');
  assert.equal(findPart(structure, '2.2').type, 'text/html');
  assert.equal(findPart(structure, '3.1').type, 'text/plain');
  assert.deepEqual([findPart(structure, '1.1'), content('4')], [undefined, undefined]);
  assert.equal(parse(PLAIN).structure.id, '1');
  assert.equal(parse(PLAIN).content('').toString(), PLAIN);
});

const MIXED = 'Content-Type: multipart/mixed; boundary=a\n\n';
for (const [what, text, expected] of [
  ['a preamble, padding and an epilogue', `${MIXED}pre\n--a \t\n\none\n--a-- \npost`, { 1: 'one' }],
  ['text on the closing line', `${MIXED}--a\n\none\n--a--footer\npost`, { 1: 'one' }],
  ['no closing delimiter', `${MIXED}--a\n\none\n--a\n\ntwo`, { 1: 'one', 2: 'two' }],
  ['a last delimiter that opens nothing', `${MIXED}--a\n\none\n--a\n`, { 1: 'one' }],
  ['a line that only begins like the boundary', `${MIXED}--a\n\n--ab\n--a--`, { 1: '--ab' }],
  ['empty parts', `${MIXED}--a\n--a\n\n--a\nX: y\n--a--`, { 1: '', 2: '', 3: '' }],
  ['a part without headers', `${MIXED}--a\nDear Ann\n\nBye\n--a--`, { 1: 'Dear Ann\n\nBye' }],
  ['no empty line after the headers', `${MIXED.slice(0, -1)}--a\n\none\n--a--`, { 1: 'one' }],
  [
    'an inner multipart left open',
    `${MIXED}--a\n${MIXED.replace('=a', '=b')}--b\n\none\n--a\n\ntwo`,
    { 1.1: 'one', 2: 'two' },
  ],
  [
    'a boundary used twice',
    `${MIXED}--a\n${MIXED}--a\n\none\n--a--\n--a\n\ntwo\n--a--`,
    { 1.1: 'one', 2: 'two' },
  ],
  ['no boundary parameter', `Content-Type: multipart/mixed\n\n--z\n${PLAIN}\n--z--`, { 1: 'x' }],
  ['no boundary at all', `${MIXED}just text`, { 1: 'just text' }],
  ['an mbox line', 'From a@x Thu Mar  5 12:07:02 2026\nSubject: s\n\none', { 1: 'one' }],
  ['a byte order mark', `\ufeff${MIXED}--a\n\none`, { 1: 'one' }],
  ['an indented first field', ` ${MIXED}--a\n\none`, { 1: 'one' }],
  ['a broken field before base64', 'Content-Transfer-Encoding: base64\noops\n\nb25l', { 1: 'one' }],
  ['a digest', `${MIXED.replace('mixed', 'digest')}--a\n\nSubject: s\n\none\n--a--`, { 1.1: 'one' }],
  ['nothing', '', { 1: '' }],
]) {
  test(`reads the parts despite ${JSON.stringify(what)}`, () => {
    for (const lineBreak of ['\n', '\r\n']) {
      const { structure, content, incomplete } = parse(text.replaceAll('\n', lineBreak));
      const leaves = flatten(structure).filter(({ type }) => type === 'text/plain');
      const texts = leaves.map((part) => [part.id, decodePartText(part, content(part.id))]);
      assert.deepEqual(Object.fromEntries(texts), expected);
      assert.equal(incomplete, false);
    }
  });
}

for (const [field, type, parameters] of [
  ['TEXT/HTML (markup); Charset = utf-8 (really)', 'text/html', { charset: 'utf-8' }],
  ['text/plain charset="a"format=flowed', 'text/plain', { charset: 'a', format: 'flowed' }],
  ['image/png; name=plan (1).png ; x=y', 'image/png', { name: 'plan (1).png', x: 'y' }],
  ['image/png;\nname="C:\\in\\"a; b=c\\".png"', 'image/png', { name: 'C:\\in"a; b=c".png' }],
  ['pdf; name="open', 'application/octet-stream', { name: 'open' }],
  ['text', 'text/plain', {}],
  ['; charset=a', 'text/plain', { charset: 'a' }],
]) {
  test(`reads Content-Type ${JSON.stringify(field)}`, () => {
    const { structure } = parse(leaf(field));
    assert.deepEqual([structure.type, Object.fromEntries(structure.parameters)], [type, parameters]);
  });
}

test('an encoded enclosed message is a leaf', () => {
  const { structure } = parse(leaf('message/rfc822', 'Content-Transfer-Encoding: base64\n', 'YTogYg=='));
  assert.deepEqual([structure.children, structure.envelope], [[], undefined]);
});

test('past a limit the result says that it is incomplete', () => {
  let nested = PLAIN;
  for (let depth = 0; depth < 1000; depth++) nested = multipart('mixed', nested);
  for (const [text, parts] of [
    [multipart('mixed', nested, PLAIN), 102],
    ['Content-Type: message/rfc822\n\n'.repeat(1000), 101],
    [MIXED + '--a\n\nx\n'.repeat(10_001), 10_001],
    [`X: ${'y'.repeat(1000)}\n`.repeat(5000), 1],
  ]) {
    const { incomplete, structure } = parse(text);
    assert.deepEqual([incomplete, flatten(structure).length], [true, parts]);
  }
});

test('in any message, every part can be found, fetched and sorted', () => {
  const random = seeded(7);
  const lines = [
    MIXED,
    MIXED.replace('mixed; boundary=a', 'alternative; boundary=b'),
    'Content-Type: multipart/related\n',
    'Content-Type: message/rfc822\n\n',
    'Content-Type: text/html\n',
    '--a\n',
    '--a\n',
    '--b\n',
    '--a--\n',
    '--b--\r\n',
    '\n',
    'From: "(<',
    'é',
    ' ',
  ];
  for (let round = 0; round < 3000; round++) {
    const { structure, content } = parse(random.text(lines, 0, 30));
    for (const { id } of flatten(structure)) {
      assert.equal(findPart(structure, id).id, id);
      if (id !== '') assert.equal(content(id).length, findPart(structure, id).size);
    }
    const leaves = (part) => (part.type.startsWith('multipart/') ? part.children.flatMap(leaves) : [part]);
    assert.deepEqual(new Set(Object.values(selectParts(structure)).flat()), new Set(leaves(structure)));
  }
});

const NAMED = leaf('text/plain; name=notes.txt');
for (const [what, text, expected] of [
  ['HTML alone', HTML, '1||'],
  ['a lone file', leaf('text/plain', 'Content-Disposition: attachment\n'), '||1'],
  ['a named text after the body', multipart('mixed', NAMED, NAMED), '1||2'],
  ['an invitation', multipart('alternative', PLAIN, HTML, leaf('text/calendar')), '1|2|3'],
  ['alternatives in the wrong order', multipart('alternative', HTML, PLAIN), '2|1|'],
  ['two plain alternatives', multipart('alternative', PLAIN, PLAIN), '1||2'],
  ['a list footer', multipart('mixed', multipart('alternative', PLAIN, HTML), PLAIN), '1.1 2|1.2 2|'],
  [
    'HTML split round a file',
    multipart('alternative', PLAIN, multipart('mixed', HTML, IMAGE, HTML)),
    '1|2.1 2.3|2.2',
  ],
  ['a related PDF', multipart('related', HTML, leaf('application/pdf'), HTML), '1||2 3'],
  ['a related root after its image', multipart('related', IMAGE, HTML), '2||1'],
  [
    'a named root',
    multipart('related; start="<r@x>"', HTML, leaf('text/html', 'Content-ID: <r@x>\n')),
    '2||1',
  ],
  ['a forward', multipart('mixed', enclosed(multipart('mixed', PLAIN, IMAGE))), '||1'],
]) {
  test(`selects body|alternative|attachments of ${what}`, () => {
    const { body, alternative, attachments } = selectParts(parse(text).structure);
    const ids = [body, alternative, attachments].map((parts) => parts.map(({ id }) => id).join(' '));
    assert.equal(ids.join('|'), expected);
  });
}

test('placed images and signatures are embedded, and files are not', () => {
  const embedded = (text) => isEmbedded(parse(text).structure);
  assert.ok([IMAGE, leaf('application/pgp-signature')].every(embedded));
  const files = [
    leaf('image/png'),
    `Content-Disposition: attachment\n${IMAGE}`,
    IMAGE.replace('image/png', 'application/pdf'),
  ];
  assert.ok(!files.some(embedded));
});

test("a server's placeholder for parts that it could not find is a broken structure", () => {
  const text = (size) => ({ type: 'text/plain', size, children: [] });
  const mixed = (...children) => ({ type: 'multipart/mixed', children });
  assert.ok([mixed(), mixed(text(0)), mixed(mixed(text(0)), text(5))].every(isBrokenStructure));
  const forward = { type: 'message/rfc822', children: [mixed()] };
  assert.ok(![text(0), mixed(text(0), text(5)), mixed(forward)].some(isBrokenStructure));
});
