import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import PostalMime from 'postal-mime';
import { parseMessage } from '#dist/mime/parse.js';
import { selectParts } from '#dist/mime/select.js';
import { decodePartText } from '#dist/mime/text.js';
import { decodeTransfer } from '#dist/mime/transfer.js';

const load = (name) => readFileSync(new URL(`../fixtures/mail/${name}.eml`, import.meta.url));
const withLf = (bytes) => Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1');

const EXPECTED = {
  'koi8-r': {
    sender: 'Иван Петров',
    subject: 'Счёт за февраль и акт сверки',
    body: ['Анна, добрый день!\n\nСчёт оплачен, акт пришлю в пятницу.\n'],
  },
  'cp1251-alternative': {
    sender: 'Отдел кадров',
    subject: 'График отпусков',
    body: ['Пришлите даты отпуска до 15 марта — форма № 7.'],
    alternative: ['2'],
  },
  'mixed-attachments': {
    sender: 'Jürgen Weiß',
    subject: 'Figures for the first quarter',
    body: ['The overview and the raw figures are attached, and the chart is below.\n'],
    alternative: ['1.2.1'],
    attachments: ['1.2.2 chart.png', '2 Übersicht.pdf', '3 figures.csv'],
  },
  forward: {
    sender: 'Sam Lee',
    subject: 'Fwd: Delivery on Monday',
    body: ['Can you be there to sign for this?'],
    attachments: ['2 Delivery on Monday.eml'],
  },
  'broken-label': {
    sender: 'Бухгалтерия',
    subject: 'Напоминание об оплате',
    body: ['Напоминаем, что срок оплаты по договору истекает в понедельник.\n'],
  },
  'iso-2022-jp': {
    sender: '山田 花子',
    subject: '来週の会議について',
    body: ['会議は火曜日の十時からです。\n'],
  },
  'split-text': {
    sender: 'Kim Novak',
    subject: 'Floor plan',
    body: ['Here is the plan:', 'Your desk is by the window.'],
    attachments: ['2 plan.png'],
  },
  'wrong-boundary': {
    sender: 'Shop',
    subject: 'Your order',
    body: ['Order 5521 has shipped.'],
    alternative: ['2'],
  },
  bounce: {
    sender: 'Mail Delivery System',
    subject: 'Undelivered mail',
    body: ['No mailbox is called bbo@example.net.'],
    attachments: ['2 message/delivery-status', '3 text/rfc822-headers'],
  },
};

function read(bytes) {
  const { envelope, structure, content } = parseMessage(bytes);
  const { body, alternative, attachments } = selectParts(structure);
  return {
    sender: envelope.from[0]?.name,
    subject: envelope.subject,
    body: body.map((part) => decodePartText(part, content(part.id))),
    alternative: alternative.map(({ id }) => id),
    attachments: attachments.map(({ id, filename, type }) => `${id} ${filename ?? type}`),
  };
}

for (const [name, expected] of Object.entries(EXPECTED)) {
  test(`${name} reads the same with CRLF and LF`, () => {
    for (const bytes of [load(name), withLf(load(name))]) {
      assert.deepEqual(read(bytes), { alternative: [], attachments: [], ...expected });
    }
  });
}

test('attachments have the bytes that postal-mime finds', async () => {
  const bytes = load('mixed-attachments');
  const { structure, content } = parseMessage(bytes);
  assert.deepEqual(
    selectParts(structure).attachments.map(({ id, encoding }) => decodeTransfer(content(id), encoding)),
    (await PostalMime.parse(bytes)).attachments.map((attachment) => Buffer.from(attachment.content)),
  );
});

test('a message cut anywhere in a later part keeps its first', () => {
  const bytes = load('forward');
  for (let length = bytes.indexOf('Content-Type: message/rfc822'); length < bytes.length; length++) {
    assert.equal(read(bytes.subarray(0, length)).body[0], EXPECTED.forward.body[0]);
  }
});

test('a part cut anywhere decodes to a prefix of its text', () => {
  for (const name of Object.keys(EXPECTED).filter((name) => name !== 'broken-label')) {
    const { structure, content } = parseMessage(load(name));
    const { body, alternative } = selectParts(structure);
    for (const part of [...body, ...alternative]) {
      const bytes = content(part.id);
      const whole = decodePartText(part, bytes);
      for (let length = 0; length <= bytes.length; length++) {
        const start = decodePartText(part, bytes.subarray(0, length), { cut: true });
        assert.ok(whole.startsWith(start.trimEnd()), `${name}: ${start}`);
      }
    }
  }
});
