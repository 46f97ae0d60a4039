import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { readlink } from 'node:fs/promises';
import { join } from 'node:path';
import * as consumers from 'node:stream/consumers';
import { test } from 'node:test';
import { coverage, day, indexing, pdfFile, until } from '../../scenarios/indexing/support.js';
import { configFlag, ME } from '../../scenarios/understanding/support.js';
import { HEADER_AUTH, loginOf, startHttp } from '../../support/http.js';
import { mail } from '../../support/mail.js';
import { scratchDirectory } from '../../support/mcp.js';
import { fetchesText, finds, never, onFake } from './support.js';

const MANY = 600;

/** The low UIDs arrived last, as after an import. */
function fill(user) {
  for (let uid = 1; uid <= MANY; uid++)
    user.append('INBOX', mail({ text: `Letter ${uid}.` }), { date: day(-uid) });
}

function start(t, { args, env }) {
  const child = spawn(process.execPath, args, { env });
  const exited = once(child, 'exit');
  t.after(() => child.kill('SIGKILL'));
  return { child, exited };
}

async function deletedButOpen(pid) {
  const descriptors = readdirSync(`/proc/${pid}/fd`);
  const files = await Promise.all(descriptors.map((fd) => readlink(`/proc/${pid}/fd/${fd}`).catch(() => '')));
  return files.filter((file) => /\.db\S* \(deleted\)$/.test(file));
}

const fetchesOldest = (command) => fetchesText(command) && command.text.includes(`:${MANY} `);

test('a build begins with the newest mail, and after a kill goes on where it was', async (t) => {
  const { server, user, product, searched } = await onFake(t);
  fill(user);
  const stuck = server.fault({ match: fetchesOldest, wait: never });
  const { child, exited } = start(t, product.command('build'));
  await stuck.triggered;
  const mcp = await product.reader();
  await until(async () => (await finds(mcp, 'Letter 1.'), searched().join().includes('UID 501:600')));
  child.kill('SIGKILL');
  await exited;

  assert.deepEqual([await finds(mcp, 'letter 1.'), await finds(mcp, 'letter 600.')], [[1], [600]]);
  server.commands.length = 0;
  assert.equal((await product.build()).INBOX.indexed, MANY);
  assert.deepEqual(
    server.commands.filter(fetchesText).map(({ text }) => text.split(' ')[2]),
    ['501:600'],
  );

  server.commands.length = 0;
  await product.build();
  assert.deepEqual(
    server.commands.filter(({ name }) => /EXAMINE|FETCH/.test(name)),
    [],
  );
});

test(
  'a build that is interrupted says that it can go on',
  { skip: process.platform === 'win32' },
  async (t) => {
    const { server, user, product } = await onFake(t);
    user.append('INBOX', mail());
    const stuck = server.fault({ match: fetchesText, wait: never });
    const { child, exited } = start(t, product.command('build'));
    await stuck.triggered;
    child.kill('SIGINT');
    assert.equal(await consumers.text(child.stderr), 'default: stopped. The next build goes on from here.\n');
    assert.deepEqual(await exited, [1, null]);
  },
);

test('a build lends its connection between batches, and takes it back for the next', async (t) => {
  const { server, user, product } = await onFake(t);
  fill(user);
  let release;
  const firstBatch = server.fault({
    match: fetchesText,
    wait: new Promise((resolve) => (release = resolve)),
  });
  const mcp = await product.serve();
  await firstBatch.triggered;
  const busy = server.fault({ match: /^EXAMINE "?Sent/, wait: never });
  void mcp.call('list_messages', { folder: 'Sent' }).catch(() => undefined);
  await busy.triggered;

  // Both connections are taken, and the next batch never ends. So this call is answered between the two or never.
  const nextBatch = server.fault({ match: fetchesOldest, wait: never });
  const listed = mcp.ok('list_messages', { folder: 'Archive' });
  await mcp.client.ping();
  release();
  assert.match(await listed, /"Archive"/);
  await nextBatch.triggered;
  assert.equal(server.connections.total, 2);
});

test('a second builder waits for the first, so that one connection fetches each message once', async (t) => {
  const { server, user, product } = await onFake(t);
  user.append('INBOX', mail());
  let release;
  const held = server.fault({ match: fetchesText, wait: new Promise((resolve) => (release = resolve)) });
  const first = product.build();
  await held.triggered;
  const second = start(t, product.command('build'));
  assert.match(String(await once(second.child.stderr, 'data')), /waiting for another process/);
  assert.equal(server.connections.total, 1);
  release();
  assert.equal((await first).INBOX.indexed, 1);
  assert.deepEqual(await second.exited, [0, null]);
  assert.equal(server.commands.filter(fetchesText).length, 1);
});

test('the server answers while its build is stuck, and exits when its client leaves', async (t) => {
  const { server, user, product } = await onFake(t);
  fill(user);
  const stuck = server.fault({ match: fetchesOldest, wait: never });
  const { args, env } = product.command();
  const { child, exited } = start(t, { args: args.filter((word) => word !== 'index'), env });
  await stuck.triggered;
  assert.equal(server.connections.peak, 1);

  const params = { name: 'search_messages', arguments: { body_text: 'letter 600.' } };
  child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params })}\n`);
  assert.match(String(await once(child.stdout, 'data')), /: 1 match;/);
  child.stdin.end();
  assert.deepEqual(await exited, [0, null]);
});

test('the server builds by itself, follows new mail, and purges a folder that becomes blocked', async (t) => {
  const config = configFlag('blocked_folders = ["Medical"]');
  const { server, user, product } = await onFake(t, { args: [config] });
  for (const [folder, text] of Object.entries({ Medical: '癌癌癌', Legal: '訴訴訴' })) {
    user.createFolder(folder);
    user.append(folder, mail({ text }));
  }
  const mcp = await product.serve();
  await until(() => product.holdsTrace('訴'));

  const uid = user.append('INBOX', mail({ attachments: [pdfFile('albatross')] }));
  await until(async () => (await finds(mcp, 'albatross')).includes(uid));
  assert.ok(!product.holdsTrace('癌'));
  assert.ok(!server.commands.some(({ text }) => /^EXAMINE .*Medical/.test(text)));

  writeFileSync(config.slice('--config='.length), 'blocked_folders = ["Medical", "Legal"]');
  assert.deepEqual(await finds(mcp, '訴訴訴', { folder: '*' }), []);
  await until(() => !product.holdsTrace('訴'));
  if (process.platform === 'linux') assert.deepEqual(await deletedButOpen(mcp.pid), []);
  assert.doesNotMatch(mcp.stderr(), /index-failure/);
});

test('a folder that is blocked in the middle of its build is left and purged, which is no failure', async (t) => {
  const config = configFlag('');
  const { server, user, product } = await onFake(t, { args: [config] });
  user.createFolder('Legal');
  for (let count = 0; count < MANY; count++) user.append('Legal', mail({ text: '訴訴訴' }));
  const block = () => writeFileSync(config.slice('--config='.length), 'blocked_folders = ["Legal"]');
  server.fault({ match: fetchesText, wait: async () => block() });
  assert.equal((await product.build()).Legal, undefined);
  assert.ok(!server.commands.some(({ text }) => text.startsWith('UID FETCH 1:')), 'the oldest were fetched');
  assert.ok(!product.holdsTrace('訴'));
});

test('a folder that one of two accounts on a mailbox blocks is not indexed', async (t) => {
  const { server, user } = await onFake(t);
  const account = (label, more) =>
    `[[account]]\nlabel = "${label}"\nserver = "corp"\naddress = "${ME}"\npassword_command = "echo secret"\n${more}\n`;
  const config = configFlag(account('open', '') + account('guarded', 'blocked_folders = ["Legal"]'));
  user.createFolder('Legal');
  const built = await indexing(t, { server, args: [config] }).build();
  assert.deepEqual([built.INBOX?.indexed, built.Legal], [0, undefined]);
});

test('a build erases the traces of deleted mail and of a renumbered folder', async (t) => {
  const { user, product } = await onFake(t);
  const [gone] = ['鷺鷺鷺', '鶴鶴鶴'].map((text) => user.append('INBOX', mail({ text })));
  await product.build();
  assert.ok(product.holdsTrace('鷺'));
  user.expunge('INBOX', gone);
  await product.build();
  assert.deepEqual([product.holdsTrace('鷺'), product.holdsTrace('鶴')], [false, true]);

  const mcp = await product.reader();
  assert.deepEqual(await finds(mcp, '鶴鶴鶴'), [2]);
  const files = product.files().filter((file) => file.endsWith('.db'));
  user.resetUidValidity('INBOX');
  assert.deepEqual(await finds(mcp, '鶴鶴鶴'), [1]);
  await product.build();
  assert.deepEqual(await finds(mcp, '鶴鶴鶴'), [1]);
  assert.equal(files.filter((file) => !existsSync(file)).length, 1);
});

test('the index is private, belongs to the exact login, and is not read without it', async (t) => {
  const { server, user, product, searched } = await onFake(t);
  user.append('INBOX', mail({ text: 'A heron.' }));
  await product.build();
  const { state } = product;
  for (const name of readdirSync(state, { recursive: true })) {
    if (process.platform !== 'win32') assert.equal(statSync(join(state, name)).mode & 0o077, 0, name);
  }

  const wrong = indexing(t, { server, state, box: { user: ME, password: 'wrong' } });
  assert.doesNotMatch(await (await wrong.reader()).fails('search_messages', { body_text: 'heron' }), /match/);
  const { status, stdout } = await wrong.cli('status');
  assert.deepEqual([status, stdout], [1, '']);

  const other = await indexing(t, { server, state, box: { user: ME.toUpperCase() } }).reader();
  assert.deepEqual([await finds(other, 'heron'), searched().length], [[1], 1]);
});

test('a mailbox that comes in a header neither reads nor makes an index', async (t) => {
  const { server, user, product, searched } = await onFake(t);
  user.append('INBOX', mail({ text: 'A heron.' }));
  await product.build();
  for (const state of [product.state, scratchDirectory()]) {
    const before = readdirSync(state);
    const http = await startHttp(t, { server, args: [HEADER_AUTH, '--index', `--state=${state}`] });
    const mcp = await http.connect(loginOf({ user: ME }));
    assert.deepEqual([await finds(mcp, 'heron'), searched().length], [[1], 1]);
    assert.deepEqual(readdirSync(state), before);
  }
});

test('status shows what is covered, and drop deletes it under a running server', async (t) => {
  const { user, product, searched } = await onFake(t);
  user.append('INBOX', mail({ text: 'A heron.' }));
  await product.build();
  user.append('INBOX', mail());
  const { INBOX } = coverage((await product.cli('status', 'default')).stdout);
  assert.deepEqual(INBOX, { onServer: 2, indexed: 1, toRead: 0, unreadable: 0 });

  const mcp = await product.reader();
  await finds(mcp, 'heron');
  assert.match(searched().join(), /UID 2 BODY/);
  assert.equal((await product.cli('drop', 'default')).status, 0);
  assert.deepEqual(product.files(), []);
  assert.deepEqual(await finds(mcp, 'heron'), [1]);
  assert.doesNotMatch(searched().join(), /UID 2 BODY/);

  assert.equal((await product.cli('drop')).status, 0);
  assert.deepEqual(readdirSync(product.state), []);
  const { status, stderr } = await product.cli('rebuild');
  assert.deepEqual([status, /build, status or drop/.test(stderr)], [2, true]);
});
