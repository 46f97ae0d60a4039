import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { startFakeImap } from '../fakes/imap/index.js';
import { draft, startChanging } from '../support/changing.js';
import { HEADER_AUTH, loginOf, startHttp } from '../support/http.js';
import { mail } from '../support/mail.js';
import { scratchDirectory } from '../support/mcp.js';

let server;
before(async () => (server = await startFakeImap()));
after(() => server.stop());

const names = ({ files }) => files.map(([name]) => name);

test('a path is read only inside --attach-dir, after links are resolved', async (t) => {
  const parent = scratchDirectory();
  const directory = join(parent, 'files');
  mkdirSync(join(directory, 'sub'), { recursive: true });
  writeFileSync(join(directory, 'sub', 'Grüße.txt'), 'Grüße\n');
  writeFileSync(join(parent, 'files-private'), 'private');
  symlinkSync(join(parent, 'files-private'), join(directory, 'link'));
  symlinkSync(parent, join(directory, 'up'));
  const world = await startChanging(t, server, { args: [`--attach-dir=${directory}`] });

  for (const path of ['sub/Grüße.txt', join(directory, 'sub', 'Grüße.txt')]) {
    const saved = await draft(world, { attachments: [{ path }] });
    assert.deepEqual(saved.files, [['Grüße.txt', Buffer.from('Grüße\n')]]);
    assert.equal(saved.attachments[0].mimeType, 'text/plain');
  }
  const refusal = (path) => world.fails('create_draft', { attachments: [{ path }] });
  for (const path of [
    '../files-private',
    '../absent',
    join(parent, 'files-private'),
    'link',
    'up/files-private',
  ]) {
    assert.match(await refusal(path), /is outside .*--attach-dir/);
  }
  assert.match(await refusal('sub'), /not a regular file/);
  assert.match(await refusal('absent'), /no file "absent"/);
  assert.match(await refusal('sub/Grüße.txt/x'), /cannot be read \(ENOTDIR\)/);

  const { fails } = await startChanging(t, server);
  const path = join(directory, 'sub', 'Grüße.txt');
  assert.match(await fails('create_draft', { attachments: [{ path }] }), /switched off.*--attach-dir/);
});

test('no path is read for a caller over HTTP', async (t) => {
  const directory = scratchDirectory();
  writeFileSync(join(directory, 'a.txt'), 'a');
  const http = await startHttp(t, { server, args: [HEADER_AUTH, `--attach-dir=${directory}`] });
  const { ok, fails } = await http.connect(loginOf({ user: 'remote@example.org' }));
  assert.match(
    await fails('create_draft', { attachments: [{ path: 'a.txt' }] }),
    /cannot be attached over HTTP/,
  );
  await ok('create_draft', { attachments: [{ filename: 'a.txt', content: 'YQ==' }] });
});

test('attachments are limited to 25 MB and 200 in all', async (t) => {
  const directory = scratchDirectory();
  for (const name of ['a', 'b']) {
    writeFileSync(join(directory, name), '');
    truncateSync(join(directory, name), 13 * 1024 * 1024);
  }
  const { fails, subjects } = await startChanging(t, server, { args: [`--attach-dir=${directory}`] });
  assert.match(await fails('create_draft', { attachments: [{ path: 'a' }, { path: 'b' }] }), /25 MB in all/);
  const many = Array.from({ length: 201 }, (_, index) => ({ filename: `${index}`, content: 'YQ==' }));
  assert.match(await fails('create_draft', { attachments: many }), /at most 200/);
  assert.deepEqual(await subjects('Drafts'), []);
});

test('base64 is taken in its usual forms, and other text is refused instead of damaged', async (t) => {
  const world = await startChanging(t, server);
  for (const content of ['+/+/YQ==', '-_-_YQ', '+/+/\r\n  YQ==\n']) {
    const saved = await draft(world, { attachments: { content, filename: 'a', mime_type: 'image/png' } });
    assert.deepEqual(saved.files, [['a', Buffer.from([0xfb, 0xff, 0xbf, 0x61])]]);
    assert.equal(saved.attachments[0].mimeType, 'image/png');
  }
  for (const [item, expected] of [
    ...['hello world', 'see you soon ok', 'a,b', 'YQ==YQ==', 'привет'].map((content) => [
      { content },
      /not base64/,
    ]),
    [{ filename: 'a' }, /Attachment 1 needs exactly one source/],
    [{ content: 'YQ==', uid: 1 }, /exactly one source/],
    [{ content: 'YQ==', mime_type: 'pdf' }, /^attachments\.mime_type cannot be used/],
  ]) {
    assert.match(await world.fails('create_draft', { attachments: [item] }), expected);
  }
});

test('a forward keeps enclosed messages, charsets and signature files, but not its own signature', async (t) => {
  const world = await startChanging(t, server);
  const koi8 = Buffer.from([0xc4, 0xc1]);
  const signed = mail({
    attachments: [
      { filename: 'a.txt', type: 'text/plain; charset=koi8-r', content: koi8 },
      { filename: 'release.sig', type: 'application/pgp-signature', content: 'file' },
      { type: 'message/rfc822', content: mail({ subject: 'Inner' }) },
    ],
  });
  const uid = await world.box.append(
    'INBOX',
    `From: a@example.org\nContent-Type: multipart/signed; boundary=s\n\n--s\n${signed}\n--s\n` +
      'Content-Type: application/pgp-signature; name=signature.asc\n\nown\n--s--\n',
  );
  const forward = await draft(world, { forward_uid: uid });
  assert.deepEqual(names(forward), ['a.txt', 'release.sig', 'message.eml']);
  assert.deepEqual(forward.files[0][1], koi8);
  assert.match(forward.raw.toString(), /charset=koi8-r[^]*message\/rfc822[^]*Subject: Inner/);
});

test('a message too long to quote is forwarded whole as an attachment', async (t) => {
  const world = await startChanging(t, server);
  const uid = await world.add('Log', { text: `${'a line of the log\n'.repeat(12_000)}the end` });
  const forward = await draft(world, { forward_uid: uid });
  assert.match(forward.text.slice(-10), /\[…\]$/);
  assert.deepEqual(names(forward), ['message.eml']);
  assert.match(forward.files[0][1].toString().slice(-20), /the end/);
});

test('every attachment that a replacement leaves out is named, even beside one of the same name', async (t) => {
  const world = await startChanging(t, server);
  const scans = ['YQ==', 'Yg=='].map((content) => ({ filename: 'scan.pdf', content }));
  const first = await draft(world, { attachments: scans });
  const second = await draft(world, { replace_uid: first.uid, attachments: [scans[0]] });
  assert.match(second.answer, /Left out: "scan\.pdf"\n/);
  const third = await draft(world, { replace_uid: second.uid, attachments: [scans[1]] });
  assert.doesNotMatch(third.answer, /Left out/);
  const bare = await draft(world, { replace_uid: third.uid, attachments: [] });
  assert.deepEqual(bare.files, []);
  assert.match(bare.answer, /Left out: "scan\.pdf"\n/);
});
