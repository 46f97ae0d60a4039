import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mail } from '../../support/mail.js';
import { fences, hoursAgo, onServer, replyTo } from './support.js';

const HEADINGS = /^(?=Waiting for your|Waiting for their|Other unread|Unread lists)/m;

/** The four sections of a triage, each row as `marks subject`. */
export function sections(answer) {
  const rowsOf = (section) => fences(section)[0]?.split('\n') ?? [];
  const brief = (cells) => `${cells[2]} ${cells[4]}`;
  const [mine, theirs, personal, automated] = answer
    .split(HEADINGS)
    .slice(1)
    .map((section) => rowsOf(section).map((row) => brief(row.split(' | '))));
  return { mine, theirs, personal, automated };
}

export function triageScenarios(server) {
  test('triage tells who waits for whom, from headers alone', async (t) => {
    const { box, mcp, sent, archive } = await onServer(t, server());
    let age = 100;
    const put = (folder, subject, fields, ...flags) =>
      box.append(
        folder,
        mail({ subject, to: box.address, messageId: `<${subject}@x>`, text: 'BODY', ...fields }),
        {
          flags,
          date: hoursAgo(age--),
        },
      );
    const write = (subject, fields) =>
      put(sent, subject, { from: box.address, to: 'bob@example.net', ...fields }, '\\Seen');

    await box.append('INBOX', mail({ subject: 'ancient' }), { date: hoursAgo(24 * 60) });
    await put('INBOX', 'question');
    await put('INBOX', 'reminder', { headers: replyTo('<question@x>') });
    await put('INBOX', 'read', {}, '\\Seen');
    await put('INBOX', 'answered', {}, '\\Seen', '\\Answered');
    await put('INBOX', 'request', {}, '\\Seen');
    await write('offer', { headers: replyTo('<request@x>') });
    await write('hello');
    await put('INBOX', 'away', { headers: { ...replyTo('<hello@x>'), 'Auto-Submitted': 'auto-replied' } });
    await write('settled');
    await put(archive, 'thanks', { headers: replyTo('<settled@x>') }, '\\Seen');
    await write('note', { to: box.address });
    await put('INBOX', 'copied', { to: 'bob@example.net', cc: box.address });
    for (const issue of ['issue1', 'issue2']) {
      await put('INBOX', issue, {
        from: 'news@example.com',
        headers: { 'List-Unsubscribe': '<mailto:u@example.com>' },
      });
    }
    await put('INBOX', 'receipt', { from: 'no-reply@example.com' });

    const answer = await mcp.ok('triage');
    assert.deepEqual(sections(answer), {
      mine: ['2 unread reminder', '- read'],
      theirs: ['- hello', '- offer'],
      personal: ['unread copied'],
      automated: ['unread receipt', '2 unread issue2', 'unread away'],
    });
    assert.match(answer, /^Looked back to \d{4}-\d\d-\d\d [^]*1 older unread message /);
    assert.doesNotMatch(answer, /BODY/);
    assert.match(
      await mcp.ok('triage', { since: '-1y', limit: 1 }),
      /^(?![^]*older unread)[^]*1 more: raise limit/,
    );
  });

  for (const { kind, more, attachments } of [
    { kind: 'usual', more: '' },
    {
      kind: 'long',
      more: ' and all that follows from it'.repeat(6),
      attachments: [{ filename: 'plan.pdf' }],
    },
  ]) {
    test(`31 unread messages with ${kind} subjects are all shown in under 6,000 characters`, async (t) => {
      const { box, mcp } = await onServer(t, server());
      const items = Array.from({ length: 31 }, (_, index) => ({
        raw: mail({
          from: `Alexandra Richardson ${index}${more} <alexandra.richardson${index}@example.com>`,
          to: box.address,
          subject: `Question ${index} about the quarterly budget and the plan for the new workshop${more}`,
          attachments,
        }),
      }));
      await box.appendMany('INBOX', items);
      const answer = await mcp.ok('triage');
      t.diagnostic(`${answer.length} characters`);
      assert.equal(sections(answer).mine.length, 31);
      assert.ok(answer.length < 6_000, `${answer.length} characters`);
      assert.match(answer, /richardson30@example\.com>? \| Question 30 about the quarterly budget/);
      assert.match(await mcp.ok('triage', { limit: 31 }), /Alexandra Richardson 30.* the new workshop/);
    });
  }
}
