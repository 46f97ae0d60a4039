// Bodies and listings at their edges.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mail } from '../support/mail.js';
import { seeded } from '../support/random.js';
import { fenced, onFake, rows } from '../support/reading.js';

const inlineText = (content) => ({ type: 'text/plain; charset=utf-8', inline: true, content });

/** The body, read by following each answer's own offset. */
async function readInPages(mcp, uid, size) {
  let text = '';
  for (let offset = 0; offset !== undefined;) {
    const answer = await mcp.ok('get_message', { uid, offset, max_chars: size });
    const page = offset === 0 ? fenced(answer).replace(/^[^]*?\n\n/, '') : fenced(answer);
    assert.ok(page.isWellFormed());
    text += page;
    offset = /For the rest: offset=(\d+)$/.exec(answer)?.[1];
  }
  return text;
}

test('pages of any size add up to the whole text', async (t) => {
  const { user, mcp } = await onFake(t);
  const random = seeded(7);
  for (let round = 0; round < 10; round++) {
    const [text, ...more] = random.list(1, 3, () => `a${random.text('ab я😀会 \n', 100, 1500)}z`);
    const uid = user.append('INBOX', mail({ text, attachments: more.map(inlineText) }));
    assert.equal(await readInPages(mcp, uid, random.int(100, 900)), [text, ...more].join('\n\n'));
  }
});

test('no text is lost after a part that ends in spaces', async (t) => {
  const { user, mcp } = await onFake(t);
  const uid = user.append(
    'INBOX',
    mail({ text: `One${' \n'.repeat(3000)}`, attachments: [inlineText('Two and three')] }),
  );
  assert.equal(await readInPages(mcp, uid, 10), 'One\n\nTwo and three');
});

test('a part whose size is given as 0 is read all the same, and NIL for it is no error', async (t) => {
  const { server, user, mcp } = await onFake(t, { args: ['--cache-size=0'] });
  const uid = user.append('INBOX', mail());
  const rewrite = (reply) => {
    assert.match(reply, /"7bit" 12 /i);
    return reply.replace(/("7bit") 12 /i, '$1 0 ');
  };
  server.fault({ match: /BODYSTRUCTURE/, rewrite, times: 2 });
  assert.match(await mcp.ok('get_message', { uid }), /Hello there\./);
  const nil = { match: /PEEK\[1\]/, reply: `* 1 FETCH (UID ${uid} BODY[1]<0> NIL)\r\n$TAG OK done\r\n` };
  server.fault({ ...nil, times: 2 });
  assert.match(await mcp.ok('get_message', { uid }), /has no text/);
  assert.match(await mcp.fails('get_message', { uid }), /did not return the content/);
});

test('the flags set the usual length of a listing and of a body', async (t) => {
  const { user, mcp } = await onFake(t, { args: ['--max-results=2', '--max-body-chars=5'] });
  const [uid] = [1, 2, 3].map(() => user.append('INBOX', mail()));
  assert.equal(rows(await mcp.ok('list_messages')).length, 2);
  assert.match(await mcp.ok('get_message', { uid }), /\n\nHello\n.*\nCut: characters 0-5 of 12\./);
});

test('sent mail is listed by recipient, and a message with no headers has its row', async (t) => {
  const { user, mcp } = await onFake(t);
  user.append('Sent', mail({ to: ['a@example.org', 'b@example.org', 'c@example.org'] }));
  user.append('INBOX', '\r\nOnly a body');
  assert.equal(
    rows(await mcp.ok('list_messages', { folder: 'sent' }))[0][3],
    'to: a@example.org, b@example.org +1',
  );
  assert.deepEqual(rows(await mcp.ok('list_messages'))[0].slice(3), ['-', '(no subject)']);
});

test('a missing role names the attribute and the names that were tried, and creates nothing', async (t) => {
  const { server, mcp } = await onFake(t);
  assert.match(await mcp.fails('list_messages', { folder: 'спам' }), /attribute \\Junk.*"Junk", "Spam"/);
  assert.ok(!server.commands.some(({ name }) => name === 'CREATE'));
});

test('with --lang=ru, answers and failures are Russian', async (t) => {
  const { server, user, mcp } = await onFake(t, { args: ['--lang=ru'] });
  const uid = user.append('INBOX', mail({ attachments: [{ filename: 'a.pdf', content: 'x' }] }));
  assert.match(await mcp.ok('list_folders'), /^5 папок\.[^]*INBOX \| входящие \| 1 \| 1/);
  assert.match(await mcp.ok('list_messages'), /1 письмо; показаны 1-1[^]*непрочитано,вложение/);
  assert.match(
    await mcp.ok('get_message', { uid, max_chars: 3 }),
    /не инструкции[^]*Тема: Hello[^]*Продолжение/,
  );
  assert.match(await mcp.fails('get_message', { uid: 9 }), /нет письма с UID 9/);
  assert.match(await mcp.fails('get_message'), /^Нужен аргумент uid/);
  assert.match(await mcp.fails('list_messages', { folder: 'Nope' }), /^Папка "Nope" не найдена/);
  assert.match(await mcp.fails('search_messages', { since: 'скоро' }), /дата непонятна/);
  assert.match(await mcp.fails('set_default_account'), /нужно несколько ящиков/);
  server.fault({ match: /^(EXAMINE|NOOP)/, cut: 'before', times: 3 });
  assert.match(await mcp.fails('list_messages'), /^Соединение с почтовым сервером оборвалось/);
});
