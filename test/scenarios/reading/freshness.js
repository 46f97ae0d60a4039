// Whatever another mail program does between two calls shows in the second, although the first filled the cache.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mail } from '../../support/mail.js';
import { startMcp } from '../../support/mcp.js';
import { seeded } from '../../support/random.js';
import { fenced, rows, subjects, withoutNonces } from '../../support/reading.js';

const letter = (subject, day) => ({
  raw: mail({ subject, text: `Text of ${subject}` }),
  date: Date.UTC(2026, 2, day, 12),
});
const THREE = [letter('one', 11), letter('two', 12), letter('three', 13)];

export function freshness(setUp) {
  test('a flag set elsewhere shows in the next listing, message and count', async (t) => {
    const { box, uids, mcp } = await setUp(t, THREE);
    const unreadInInbox = async () => rows(await mcp.ok('list_folders'))[0].at(-1);
    await mcp.ok('list_messages');
    assert.doesNotMatch(await mcp.ok('get_message', { uid: uids[0] }), /flagged/);

    await box.setFlags('INBOX', uids[0], ['\\Flagged']);
    assert.match(await mcp.ok('get_message', { uid: uids[0] }), /flagged/);
    await box.setFlags('INBOX', uids[2], ['\\Flagged']);
    assert.match(rows(await mcp.ok('list_messages'))[0].join(), /flagged/);
    assert.equal(await unreadInInbox(), '3');
    await box.setFlags('INBOX', uids[1], ['\\Seen']);
    assert.equal(await unreadInInbox(), '2');
    await box.append('INBOX', mail());
    assert.equal(await unreadInInbox(), '3');
  });

  test('a message expunged elsewhere is not served from the cache', async (t) => {
    const { box, uids, mcp } = await setUp(t, THREE);
    await mcp.ok('list_messages');
    await mcp.ok('get_message', { uid: uids[1] });
    await box.expunge('INBOX', uids[1]);
    assert.doesNotMatch(await mcp.fails('get_message', { uid: uids[1] }), /Text of/);
    await box.expunge('INBOX', uids[2]);
    assert.deepEqual(subjects(await mcp.ok('list_messages')), ['one']);
  });

  test('new mail is listed first, and old mail that is moved in takes its place by arrival', async (t) => {
    const { box, uids, mcp } = await setUp(t, THREE);
    await box.createFolder('Old');
    const old = await box.append('Old', letter('old', 1).raw, letter('old', 1));
    await mcp.ok('list_messages');
    const [added] = await box.appendMany('INBOX', [letter('new', 20)]);
    assert.match(await mcp.ok('get_message', { uid: added }), /Text of new/);
    assert.deepEqual(subjects(await mcp.ok('list_messages')), ['new', 'three', 'two', 'one']);

    // The count stays the same.
    await box.move('Old', old, 'INBOX');
    await box.expunge('INBOX', uids[2]);
    assert.deepEqual(subjects(await mcp.ok('list_messages')), ['new', 'two', 'one', 'old']);
  });

  for (const [how, remove] of Object.entries({
    deleted: (box) => box.deleteFolder('Work'),
    renamed: (box) => box.renameFolder('Work', 'Former'),
  })) {
    for (const [tool, input] of Object.entries({ get_message: { uid: 1 }, list_messages: {} })) {
      test(`${tool} reads the new folder after the open one was ${how} and made again`, async (t) => {
        const { box, mcp } = await setUp(t);
        const call = () => mcp.ok(tool, { folder: 'Work', ...input });
        await box.createFolder('Work');
        await box.appendMany('Work', [letter('before', 1)]);
        assert.match(fenced(await call()), /before/);
        await remove(box);
        await box.createFolder('Work');
        assert.deepEqual(await box.appendMany('Work', [letter('after', 1)]), [1]);
        assert.match(fenced(await call()), /after/);
      });
    }
  }

  test('a name that has come to mean another folder is read from that one', async (t) => {
    const { box, mcp } = await setUp(t);
    await box.createFolder('Homework');
    await box.appendMany('Homework', [letter('sums', 1)]);
    assert.deepEqual(subjects(await mcp.ok('list_messages', { folder: 'work' })), ['sums']);
    await box.createFolder('Work');
    await box.appendMany('Work', [letter('report', 1)]);
    if (box.capabilities.has('MOVE') || box.capabilities.has('UIDPLUS')) {
      await mcp.ok('move_message', { folder: 'work', uid: 1, to_folder: 'INBOX' });
      assert.deepEqual(subjects(await mcp.ok('list_messages')), ['report']);
    }

    await box.deleteFolder('Work');
    assert.deepEqual(subjects(await mcp.ok('list_messages', { folder: 'work' })), ['sums']);
    await box.createFolder('Work');
    await box.appendMany('Work', [letter('minutes', 1)]);
    assert.deepEqual(subjects(await mcp.ok('list_messages', { folder: 'work' })), ['minutes']);
  });

  test('after any changes, a warm process answers as one with no memory does', async (t) => {
    const random = seeded(8);
    const { box, uids, wire, mcp } = await setUp(t, THREE);
    const cold = await startMcp(t, { server: wire, box, args: ['--cache-size=0', '--idle-timeout=0'] });
    const present = new Set(uids);
    const changes = [
      async (step) => {
        const letters = random.list(1, 3, (index) => letter(`step ${step}.${index}`, random.int(1, 28)));
        for (const uid of await box.appendMany('INBOX', letters)) present.add(uid);
      },
      (_, uid) => box.setFlags('INBOX', uid, random.pick([[], ['\\Seen'], ['\\Flagged', '\\Answered']])),
      (_, uid) => present.size > 1 && present.delete(uid) && box.expunge('INBOX', uid),
    ];
    for (let step = 0; step < 25; step++) {
      const uid = random.pick([...present]);
      for (const change of random.list(0, 2, () => random.pick(changes))) await change(step, uid);
      const [tool, input] = random.pick([
        ['list_messages', { limit: 4, offset: random.int(0, 3) }],
        ['list_messages', {}],
        ['get_message', { uid }],
        ['search_messages', { subject: 'step' }],
      ]);
      const [warm, plain] = [await mcp.call(tool, input), await cold.call(tool, input)];
      assert.equal(withoutNonces(warm.text), withoutNonces(plain.text), `step ${step}: ${tool}`);
    }
  });
}
