import assert from 'node:assert/strict';
import { it } from 'node:test';
import { mail } from '../../support/mail.js';
import { folderNamed, rows, subjects } from '../../support/reading.js';

const arriving = (date, fields) => ({ raw: mail(fields), date });

export function listings(setUp) {
  it('lists envelopes and marks, newest first, and no body', async (t) => {
    const { mcp, wire, uids } = await setUp(t, [
      {
        ...arriving('2026-03-01T08:00Z', { subject: 'Old', text: 'PRIVATE' }),
        flags: ['\\Seen', '\\Flagged'],
      },
      arriving('2026-03-02T09:30Z', {
        from: 'Иван Петров <ivan@example.org>',
        subject: 'Счёт',
        text: 'PRIVATE',
        attachments: [{ filename: 'bill.pdf', content: 'x' }],
      }),
    ]);
    const answer = await mcp.ok('list_messages');
    assert.match(answer, /^"INBOX" \(uidvalidity \d+\): 2 messages; 1-2, newest first/);
    assert.deepEqual(rows(answer), [
      [`${uids[1]}`, '2026-03-02 09:30', 'unread,attachment', 'Иван Петров <ivan@example.org>', 'Счёт'],
      [`${uids[0]}`, '2026-03-01 08:00', 'flagged', 'Alice <alice@example.org>', 'Old'],
    ]);
    assert.deepEqual(subjects(await mcp.ok('list_messages', { unread: true })), ['Счёт']);
    assert.doesNotMatch(wire.commands.join('\n'), /BODY(\.PEEK)?\[(\d|TEXT|\])/);
  });

  it('keeps "newest" right, page after page, once old mail is moved in', async (t) => {
    const day = (number) => arriving(Date.UTC(2026, 2, number), { subject: `March ${number}` });
    const { mcp, box } = await setUp(t, [day(10), day(20), day(30)]);
    await mcp.ok('list_messages');
    await box.createFolder('Shelf');
    for (const uid of await box.appendMany('Shelf', [day(25), day(1)])) await box.move('Shelf', uid, 'INBOX');

    const first = await mcp.ok('list_messages', { limit: 3 });
    assert.deepEqual(subjects(first), ['March 30', 'March 25', 'March 20']);
    assert.match(first, /More: offset=3$/);
    const second = await mcp.ok('list_messages', { limit: 3, offset: 3 });
    assert.deepEqual(subjects(second), ['March 10', 'March 1']);
    assert.doesNotMatch(second, /More:/);
    assert.match(await mcp.ok('list_messages', { offset: 9 }), /5 messages; none at offset=9/);
  });

  it('finds the newest beneath hundreds of imported messages, and stops at 200 rows', async (t) => {
    const imported = Array.from({ length: 520 }, (_, index) => arriving(Date.UTC(2020, 0, 1 + index), {}));
    const { mcp } = await setUp(t, [arriving('2026-03-01', { subject: 'Newest' }), ...imported]);
    assert.deepEqual(subjects(await mcp.ok('list_messages', { limit: 1 })), ['Newest']);
    assert.equal(rows(await mcp.ok('list_messages')).length, 50);
    assert.equal(rows(await mcp.ok('list_messages', { limit: 1000 })).length, 200);
  });

  it('sees mail that arrives between calls', async (t) => {
    const { mcp, box } = await setUp(t);
    assert.match(await mcp.ok('list_messages'), /no messages\.$/);
    await box.append('INBOX', mail({ subject: 'Fresh' }));
    assert.deepEqual(subjects(await mcp.ok('list_messages')), ['Fresh']);
  });

  it('lists folders with roles and counts, and takes a name, a role word or a part of a name', async (t) => {
    const { mcp, box } = await setUp(t, [{ raw: mail(), flags: ['\\Seen'] }, mail()]);
    await box.createFolder('Счета Q&A');
    const folders = rows(await mcp.ok('list_folders'));
    assert.deepEqual(folders[0], ['INBOX', 'inbox', '2', '1']);
    assert.deepEqual(folders.at(-1), ['Счета Q&A', '-', '0', '0']);
    const [trash] = folders.find(([, role]) => role === 'trash');
    const meant = { 'Счета Q&A': 'Счета Q&A', счет: 'Счета Q&A', trash, КОРЗИНА: trash, Входящие: 'INBOX' };
    for (const [folder, name] of Object.entries(meant))
      assert.equal(folderNamed(await mcp.ok('list_messages', { folder })), name);
  });

  it('counts days from midnight in the configured zone', async (t) => {
    const times = ['2026-03-01T20:59Z', '2026-03-01T21:00Z', '2026-03-02T20:59Z', '2026-03-02T21:00Z'];
    const stored = times.map((time) => arriving(time, { subject: time }));
    const { mcp } = await setUp(t, stored, { args: ['--timezone=Europe/Moscow'] });
    const answer = await mcp.ok('search_messages', { since: '02.03.2026', before: '2026-03-03' });
    assert.deepEqual(subjects(answer), [times[2], times[1]]);
    assert.equal(rows(answer)[1][1], '2026-03-02 00:00');
  });

  it('searches for quotes and Cyrillic, and refuses a line break, without running any of it', async (t) => {
    const terms = ['say "hi" \\ now', 'Отчёт за март', 'x" OR ALL "', 'size {5}'];
    const { mcp, wire } = await setUp(
      t,
      terms.map((subject) => mail({ subject })),
    );
    for (const subject of terms)
      assert.deepEqual(subjects(await mcp.ok('search_messages', { subject })), [subject]);
    wire.reset();
    for (const name of ['subject', 'from', 'body_text', 'folder'])
      assert.match(await mcp.fails('search_messages', { [name]: 'x\r\nz1 NOOP' }), /line break/);
    assert.deepEqual(wire.commands, []);
  });
}
