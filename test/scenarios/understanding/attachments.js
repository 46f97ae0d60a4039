import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fixture } from '../../documents/build.js';
import { mail } from '../../support/mail.js';
import { scratchDirectory } from '../../support/mcp.js';
import { fences, onServer } from './support.js';

/** A message that is `depth` multiparts, one inside another. */
export function nestedParts(depth) {
  const levels = Array.from({ length: depth }, (_, level) => `b${level}x`);
  return [
    'Subject: Nested\n',
    ...levels.map((boundary) => `Content-Type: multipart/mixed; boundary=${boundary}\n\n--${boundary}\n`),
    'Content-Type: text/plain\n\nThe core.\n',
    ...levels.toReversed().map((boundary) => `--${boundary}--\n`),
  ].join('');
}

export function attachmentScenarios(server) {
  test('a document is read by a name typed in another form, and a forwarded one by its number', async (t) => {
    const { box, mcp } = await onServer(t, server());
    const forwarded = mail({
      subject: 'Inner',
      attachments: [{ filename: 'sums.csv', content: 'oak;1180' }],
    });
    const attachments = [
      { filename: 'Übersicht.docx'.normalize('NFD'), content: fixture('invoice.docx'), inline: true },
      { type: 'message/rfc822', content: forwarded },
    ];
    const uid = await box.append('INBOX', mail({ attachments }));
    assert.match(
      await mcp.ok('get_attachment', { uid, filename: 'Übersicht.docx' }),
      /Total \| {2}\| €1,234\.50/,
    );
    assert.match(await mcp.ok('get_attachment', { uid, part: 3 }), /Subject: Inner[^]*3\.2 \| sums\.csv/);
    assert.match(fences(await mcp.ok('get_attachment', { uid, part: '3.2' }))[0], /\noak;1180$/);
    assert.deepEqual((await box.messages('INBOX'))[0].flags, []);
  });

  test('attachments are saved byte for byte, however many fetches they take', async (t) => {
    const directory = join(scratchDirectory(), 'new');
    const { box, mcp } = await onServer(t, server(), { args: [`--download-dir=${directory}`] });
    const files = {
      'Счёт.bin': randomBytes(1_700_000),
      empty: Buffer.alloc(0),
      'a.txt': Buffer.from('a\nb\r\n'),
    };
    const attachments = Object.entries(files).map(([filename, content]) => ({ filename, content }));
    const uid = await box.append('INBOX', mail({ attachments }));
    assert.match(await mcp.ok('save_attachment', { uid, all: true }), /^Saved 3 files/);
    assert.deepEqual(readdirSync(directory).toSorted(), Object.keys(files).toSorted());
    for (const [name, content] of Object.entries(files))
      assert.ok(readFileSync(join(directory, name)).equals(content), name);
  });
}
