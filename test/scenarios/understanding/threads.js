import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mail } from '../../support/mail.js';
import { fences, hoursAgo, occurrences, onServer, replyTo } from './support.js';

const id = (turn) => `<turn-${turn}@example.org>`;

/** A conversation in which each message quotes all before it, and the new sentences of each. */
export function quotingThread(length, sentencesEach) {
  let history = '';
  return Array.from({ length }, (_, turn) => {
    const sentences = Array.from(
      { length: sentencesEach },
      (_, line) =>
        `Point ${turn}.${line} is that shelf ${turn * 97 + line} needs ${line + 2} more coats of oil by week ${turn + 9}.`,
    );
    const quoted =
      history &&
      `\n\nOn ${turn} Apr 2026, at 09:15, Ann <ann@example.org> wrote:\n${history.replace(/^/gm, '> ')}`;
    history = sentences.join('\n') + quoted;
    const headers = replyTo(...Array.from({ length: turn }, (_, earlier) => id(earlier)));
    const raw = mail({
      subject: `${turn ? 'Re: ' : ''}Shelves`,
      messageId: id(turn),
      headers,
      text: history,
    });
    return { raw, sentences, date: hoursAgo(length - turn) };
  });
}

export function threadScenarios(server) {
  test('twelve messages of 73 KB in three folders come in 15,000 characters, each sentence once', async (t) => {
    const { box, mcp, sent, archive } = await onServer(t, server());
    const thread = quotingThread(12, 12);
    assert.ok(thread.reduce((sum, { raw }) => sum + raw.length, 0) > 73 * 1024);
    await box.append('INBOX', mail({ subject: 'Re: Shelves', text: 'A stranger to it.' }));
    const uids = [];
    for (const [turn, { raw, date }] of thread.entries()) {
      uids.push(await box.append(turn === 0 ? archive : turn % 2 ? sent : 'INBOX', raw, { date }));
    }
    await box.append(archive, thread[2].raw, { date: thread[2].date });

    const answer = await mcp.ok('get_thread', { uid: uids[4] });
    t.diagnostic(`${answer.length} characters`);
    assert.ok(answer.length < 15_000, `${answer.length} characters`);
    assert.deepEqual(
      answer.match(/Point .*/g),
      thread.flatMap(({ sentences }) => sentences),
    );
    assert.doesNotMatch(answer, /stranger|Cut:|missing/);
    assert.equal(occurrences(await mcp.ok('get_message', { uid: uids[2] }), 'Point 0.0'), 1);
    assert.ok((await box.messages('INBOX')).every(({ flags }) => flags.length === 0));
  });

  test('replies that name only their parent are followed both ways, and an import does not reorder them', async (t) => {
    const { box, mcp, sent } = await onServer(t, server());
    const uids = {};
    for (const [index, turn] of [0, 2, 4, 1, 3].entries()) {
      const headers = turn ? { 'In-Reply-To': id(turn - 1) } : {};
      const raw = mail({ messageId: id(turn), headers, text: `Turn ${turn}` });
      uids[turn] = await box.append(turn % 2 ? sent : 'INBOX', raw, { date: hoursAgo(9 - index) });
    }
    const answer = await mcp.ok('get_thread', { uid: uids[2] });
    assert.deepEqual(
      fences(answer).map((text) => text.at(-1)),
      ['0', '1', '2', '3', '4'],
    );
  });
}
