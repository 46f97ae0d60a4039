import assert from 'node:assert/strict';
import { isAscii } from 'node:buffer';
import { test } from 'node:test';
import PostalMime from 'postal-mime';
import { composeMessage, createMessageId, withoutHeaders } from '#dist/mime/compose/index.js';
import { parseMessage } from '#dist/mime/parse.js';
import { selectParts } from '#dist/mime/select.js';
import { decodePartText } from '#dist/mime/text.js';
import { decodeTransfer } from '#dist/mime/transfer.js';
import { seeded } from '../support/random.js';

const BASE = {
  from: { name: 'Ann Lee', address: 'ann@example.org' },
  to: [{ name: '', address: 'bob@example.net' }],
  subject: 'Lunch',
  text: 'At noon?\n',
  date: new Date('2026-03-05T09:07:02Z'),
  messageId: '<1@example.org>',
};
const compose = (changes) => composeMessage({ ...BASE, ...changes });
const attach = (changes) => ({
  attachments: [{ filename: 'a.bin', type: 'application/pdf', content: Buffer.from('x'), ...changes }],
});
const attachmentOf = (raw) => {
  const message = parseMessage(raw);
  const [part] = selectParts(message.structure).attachments;
  return { ...part, content: decodeTransfer(message.content(part.id), part.encoding) };
};

const ASCII = ['plan', 'Q3', ' ', ' ', ...Array.from('"\\,;:<>()@.=?_%*\''), '=?utf-8?q?x?=', 'y'.repeat(40)];
const ANY = [...ASCII, 'é', 'Счёт', '見積書', '🙂', '\t'];

function randomMessage(random) {
  const words = (most) => random.text(random.pick([ASCII, ANY]), 0, most);
  const mailbox = (index) => ({ name: words(6).trim(), address: `u${index}+x@example.org` });
  const line = () => random.pick(['', '.', 'From x', '-- ', '--', 'z'.repeat(1200), words(30), words(30)]);
  const text = () => `x${random.list(0, 6, line).join('\n')}`;
  return {
    from: mailbox(0),
    to: random.list(1, 5, mailbox),
    cc: random.list(0, 2, mailbox),
    bcc: random.list(0, 2, mailbox),
    subject: words(30).trim(),
    text: text(),
    html: random.chance() ? text() : undefined,
    attachments: random.list(0, 3, () => ({
      filename: `f${words(15)}.bin`,
      type: random.pick(['application/pdf', 'text/plain', 'image/png']),
      content: random.bytes(0, 300),
    })),
    references: random.list(0, 8, (index) => `<${index}.${'r'.repeat(30)}@example.net>`),
    date: new Date(random.int(0, 2e9) * 1000),
    messageId: '<1@example.org>',
    timeZone: random.pick([undefined, 'Asia/Kathmandu', 'America/St_Johns', 'UTC']),
  };
}

function forRandomMessages(seed) {
  const random = seeded(seed);
  return random.list(300, 300, () => randomMessage(random));
}

test('a simple message is written as a person would write it', () => {
  assert.equal(
    compose({ timeZone: 'Europe/Moscow', inReplyTo: '<0@example.net>' }).toString(),
    [
      'Date: Thu, 05 Mar 2026 12:07:02 +0300',
      'From: Ann Lee <ann@example.org>',
      'To: bob@example.net',
      'Subject: Lunch',
      'Message-ID: <1@example.org>',
      'In-Reply-To: <0@example.net>',
      'MIME-Version: 1.0',
      'Content-Type: text/plain; charset=utf-8',
      'Content-Transfer-Encoding: 7bit',
      '',
      'At noon?',
      '',
    ].join('\r\n'),
  );
});

test('composed mail parses back the same in postal-mime', async () => {
  for (const message of forRandomMessages(1)) {
    const parsed = await PostalMime.parse(composeMessage(message));
    assert.deepEqual(
      {
        from: parsed.from,
        to: parsed.to,
        cc: parsed.cc ?? [],
        bcc: parsed.bcc ?? [],
        subject: parsed.subject ?? '',
        text: parsed.text.replaceAll('\r\n', '\n'),
        html: parsed.html?.replaceAll('\r\n', '\n'),
        attachments: parsed.attachments.map(({ filename, mimeType, content }) => ({
          filename,
          type: mimeType,
          content: Buffer.from(content),
        })),
        references: parsed.references?.split(' ') ?? [],
        date: new Date(parsed.date),
        messageId: parsed.messageId,
        timeZone: message.timeZone,
      },
      message,
    );
  }
});

test('composed mail parses back the same in our own parser', () => {
  for (const message of forRandomMessages(2)) {
    const parsed = parseMessage(composeMessage(message));
    const { body, alternative, attachments } = selectParts(parsed.structure);
    const { from, to, cc, bcc, subject, date, messageId } = parsed.envelope;
    const [text, html] = [...body, ...alternative].map((part) =>
      decodePartText(part, parsed.content(part.id)),
    );
    const files = attachments.map(({ id, filename, type, encoding }) => ({
      filename,
      type,
      content: decodeTransfer(parsed.content(id), encoding),
    }));
    const rest = { references: parsed.headers.messageIds('references'), timeZone: message.timeZone };
    assert.deepEqual(
      { from: from[0], to, cc, bcc, subject, date, messageId, text, html, attachments: files, ...rest },
      message,
    );
  }
});

test('composed mail is 7-bit, in CRLF lines within the limits', () => {
  for (const message of forRandomMessages(3)) {
    const raw = composeMessage(message);
    assert.ok(isAscii(raw));
    const lines = raw.toString().split('\r\n');
    assert.equal(lines.pop(), '');
    for (const line of lines) assert.match(line, /^[^\r\n]{0,998}$/);
    const { structure, content } = parseMessage(raw);
    const encoded = Object.values(selectParts(structure))
      .flat()
      .filter(({ encoding }) => encoding !== '7bit');
    const short = encoded.flatMap(({ id }) => content(id).toString().split('\r\n'));
    for (const line of [...lines.slice(0, lines.indexOf('')), ...short]) assert.ok(line.length <= 76, line);
    assert.deepEqual(composeMessage(message), raw);
  }
});

test('a line break or control character in any header value is refused', () => {
  const places = {
    subject: (text) => ({ subject: text }),
    from: (text) => ({ from: { name: text, address: 'a@example.org' } }),
    to: (text) => ({ to: [{ name: '', address: `${text}@example.org` }] }),
    cc: (text) => ({ cc: [{ name: text, address: 'a@example.org' }] }),
    bcc: (text) => ({ bcc: [{ name: '', address: `a@${text}` }] }),
    messageId: (text) => ({ messageId: `<${text}>` }),
    inReplyTo: (text) => ({ inReplyTo: `<${text}>` }),
    references: (text) => ({ references: [`<${text}>`] }),
    'attachments.filename': (text) => attach({ filename: text }),
    'attachments.type': (text) => attach({ type: `text/${text}` }),
  };
  for (const [field, place] of Object.entries(places)) {
    for (const mark of ['\r\n', '\n', '\r', '\u2028', '\x85']) {
      assert.throws(() => compose(place(`a${mark}b`)), { name: 'ComposeError', field, reason: 'line-break' });
    }
    assert.throws(() => compose(place('a\0b')), { field, reason: 'control-character' });
  }
});

test('malformed values name their field', () => {
  for (const [field, changes] of [
    ['date', { date: new Date(Number.NaN) }],
    ['timeZone', { timeZone: 'Mars/Olympus' }],
    ['messageId', { messageId: '<a b@example.org>' }],
    ['attachments.type', attach({ type: 'pdf' })],
    ['attachments.type', attach({ type: 'text/plain; name=other.exe' })],
  ]) {
    assert.throws(() => compose(changes), { field, reason: 'malformed' });
  }
});

test('a reference that cannot be written is left out', () => {
  const { headers } = parseMessage(
    compose({ references: ['<я@example.org>', 'a@example.org'], inReplyTo: '' }),
  );
  assert.equal(headers.get('references'), '<a@example.org>');
  assert.equal(headers.has('in-reply-to'), false);
});

test('an international domain becomes punycode, and a local part stays UTF-8', () => {
  assert.match(
    compose({ to: [{ name: '', address: 'иван@Bücher.example' }] }).toString(),
    /^To: иван@xn--bcher-kva\.example\r$/m,
  );
});

test('an attached message is never transfer-encoded under its own type, and keeps its bytes', () => {
  const clean = compose(attach());
  for (const [content, type, encoding] of [
    [clean, 'message/rfc822', '7bit'],
    [Buffer.from('Subject: x\n\nLF\n'), 'application/octet-stream', 'base64'],
    [Buffer.from('Subject: я\r\n\r\n'), 'application/octet-stream', 'base64'],
    [Buffer.from(`Subject: ${'x'.repeat(999)}\r\n\r\n`), 'application/octet-stream', 'base64'],
  ]) {
    const part = attachmentOf(compose(attach({ type: 'message/rfc822', content })));
    assert.deepEqual([part.type, part.encoding, part.content], [type, encoding, content]);
  }
});

test('a text attachment keeps its charset, or is labelled if it is UTF-8', () => {
  const charset = (type, content) =>
    attachmentOf(compose(attach({ type, content }))).parameters.get('charset');
  assert.equal(charset('text/csv', Buffer.from('é')), 'utf-8');
  assert.equal(charset('text/csv', Buffer.from([0xe9])), undefined);
  assert.equal(charset('Text/CSV; charset=koi8-r', Buffer.from('é')), 'koi8-r');
});

test('message ids are new each time', () => {
  assert.match(createMessageId('Example.ORG'), /^<[\da-f-]{36}@example\.org>$/);
  assert.notEqual(createMessageId('example.org'), createMessageId('example.org'));
  assert.throws(() => createMessageId('a>b'), { field: 'messageId' });
});

test('withoutHeaders removes whole fields in any spelling, and nothing else', () => {
  const isBcc = (name) => name === 'bcc';
  const raw =
    'BCC: a@example.org,\r\n b@example.org\r\nTo: c@example.org\r\nbcc : d@example.org\r\n\r\nBcc: text\r\n';
  assert.equal(withoutHeaders(Buffer.from(raw), isBcc).toString(), 'To: c@example.org\r\n\r\nBcc: text\r\n');
  assert.deepEqual(withoutHeaders(compose({ bcc: BASE.to }), isBcc), compose());
});
