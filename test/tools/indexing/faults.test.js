import assert from 'node:assert/strict';
import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { MODES } from '../../fakes/imap/index.js';
import { pdfFile, until } from '../../scenarios/indexing/support.js';
import { mail } from '../../support/mail.js';
import { scratchDirectory } from '../../support/mcp.js';
import { seeded } from '../../support/random.js';
import { run } from '../../support/run.js';
import { fetchesText, finds, never, onFake } from './support.js';

const PAGE = 4096;

/** Two messages in INBOX, of which the first is about a heron, and the file of their index. */
async function built(t, options) {
  const setting = await onFake(t, options);
  for (const text of ['A heron, 鷺鷺鷺.', 'A stork.']) setting.user.append('INBOX', mail({ text }));
  await setting.product.build();
  const file = setting.product
    .files()
    .find((each) => each.endsWith('.db') && readFileSync(each).includes('鷺'));
  return { ...setting, file };
}

test('whichever page of an index is ruined, a search is right, and a build mends it', async (t) => {
  const { product, file } = await built(t);
  const sound = readFileSync(file);
  const random = seeded(3);
  const mcp = await product.reader();
  const replace = (bytes) => {
    for (const suffix of ['', '-wal', '-shm']) rmSync(file + suffix, { force: true });
    writeFileSync(file, bytes);
  };
  for (let start = 0; start < sound.length; start += PAGE) {
    replace(
      Buffer.concat([sound.subarray(0, start), random.bytes(PAGE, PAGE), sound.subarray(start + PAGE)]),
    );
    assert.deepEqual(await finds(mcp, 'heron'), [1], `page ${start / PAGE}`);
  }
  assert.ok(mcp.logs.some(({ event, account }) => event === 'index-failure' && account === 'default'));

  replace(sound.subarray(0, 3 * PAGE));
  assert.equal((await product.build()).INBOX.indexed, 2);
});

test('an index of another format is neither read nor changed', async (t) => {
  const { product, file, searched } = await built(t);
  const later = readFileSync(file);
  later.writeUInt32BE(99, 60);
  writeFileSync(file, later);
  assert.deepEqual([await finds(await product.reader(), 'heron'), searched().length], [[1], 1]);
  const { status, stderr } = await product.cli('build');
  assert.deepEqual([status, /format 99.*index drop/.test(stderr)], [1, true], stderr);
  assert.ok(readFileSync(file).equals(later));
});

test(
  'an index that cannot grow fails its build, and the server is asked for the rest',
  { skip: process.platform === 'win32' },
  async (t) => {
    const { user, product, file } = await built(t);
    const noise = seeded(4).bytes(300_000, 300_000).toString('base64').replace(/.{76}/g, '$&\n');
    user.append('INBOX', mail({ text: `Another heron.\n${noise}` }));
    const { args, env } = product.command('build');
    const limited = `ulimit -f ${Math.ceil((2 * statSync(file).size) / 512)}; exec "$@"`;
    const { status, stderr } = await run('sh', ['-c', limited, 'sh', process.execPath, ...args], {
      env: { ...env, NODE_V8_COVERAGE: '' },
    });
    assert.deepEqual([status, /"INBOX": .*(I\/O|full)/.test(stderr)], [1, true], stderr);
    assert.deepEqual(await finds(await product.reader(), 'heron'), [3, 1]);
    assert.equal((await product.build()).INBOX.indexed, 3);
  },
);

test('a state directory that cannot be made is logged, and mail is searched as ever', async (t) => {
  const state = join(scratchDirectory(), 'file');
  writeFileSync(state, '');
  const { user, product } = await onFake(t, { state });
  user.append('INBOX', mail({ text: 'A heron.' }));
  const mcp = await product.serve();
  await until(() => mcp.stderr().includes('index-failure'));
  assert.deepEqual(await finds(mcp, 'heron'), [1]);
});

test('when the server runs out of time on the rest, the indexed hits are given as a lower bound', async (t) => {
  const { server, user, product } = await built(t);
  user.append('INBOX', mail({ text: 'Another heron.' }));
  const mcp = await product.reader(['--body-search-timeout=200ms']);
  for (const folder of ['INBOX', '*']) {
    server.fault({ match: /BODY "heron"/, wait: never });
    const answer = await mcp.ok('search_messages', { body_text: 'heron', folder });
    assert.match(answer, /at least 1 match \(a lower bound\)[^]*NOT searched: 1 message that the index/);
    assert.equal(answer.match(/NOT searched/g).length, 1, answer);
  }
});

test('new mail in the open folder does not make the server search twice, or hide that time ran out', async (t) => {
  const { server, user, product, searched } = await built(t);
  const mcp = await product.reader(['--body-search-timeout=1s']);
  for (const term of ['heron', '鷺']) {
    await finds(mcp, 'stork');
    const uid = user.append('INBOX', mail({ text: `Another ${term}.` }));
    searched();
    assert.deepEqual([await finds(mcp, term), searched().length], [[uid, 1], 1], term);
  }
  user.append('INBOX', mail());
  server.fault({ match: /BODY "heron"/, wait: never });
  assert.match(await mcp.ok('search_messages', { body_text: 'heron' }), /NOT searched: 3 messages/);
});

test('a message that the server withholds is left to its search, and is indexed later', async (t) => {
  const { server, user, product } = await onFake(t);
  user.append('INBOX', mail({ text: 'A heron.' }));
  server.fault({ match: fetchesText, refuse: 'NO Some messages could not be read' });
  assert.equal((await product.build()).INBOX.indexed, 0);
  assert.deepEqual(await finds(await product.reader(), 'heron'), [1]);
  assert.equal((await product.build()).INBOX.indexed, 1);
});

test('a folder that cannot be opened is named, and the others are indexed', async (t) => {
  const { server, user, product } = await onFake(t);
  user.append('Sent', mail());
  server.fault({ match: /^EXAMINE "?INBOX/, refuse: 'NO [SERVERBUG] Broken' });
  const { status, stdout, stderr } = await product.cli('build');
  assert.deepEqual([status, /^Sent +1 +1 /m.test(stdout), stderr.includes('"INBOX"')], [1, true, true]);
});

for (const mode of Object.keys(MODES)) {
  test(`the index answers for the fake as ${mode}, whatever its own search is worth`, async (t) => {
    const { user, product, searched } = await onFake(t, { fake: { mode } });
    const [first, , third] = [
      mail({ text: 'Серая цапля.' }),
      mail({ text: 'A stork.' }),
      mail({ html: '<p>ЦАПЛЯ</p>', attachments: mode === 'exchange' ? [pdfFile('heron')] : [] }),
    ].map((raw) => user.append('INBOX', raw));
    await product.build();
    const mcp = await product.reader();
    assert.deepEqual([await finds(mcp, 'цапл'), searched()], [[third, first], []]);
    const fourth = user.append('INBOX', mail({ text: 'Ещё цапля здесь' }));
    assert.deepEqual(await finds(mcp, 'цапля'), [fourth, third, first]);
  });
}
