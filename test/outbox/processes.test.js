// Real processes that share one state, race each other, and are killed.
import assert from 'node:assert/strict';
import { after, describe, test } from 'node:test';
import { startFakeImap } from '../fakes/imap/index.js';
import { spawnMcp } from '../support/mcp.js';
import { fakeSending, HELLO, sending, tokenOf } from '../support/sending.js';

const server = await startFakeImap();
after(() => server.stop());

const spawn = async (t, options) => sending(await spawnMcp(t, options));
const outcomesIn = (log) => log.match(/(?<=\d \| )(sent|not sent|outcome unknown)/g) ?? [];
const kinds = (answers) => answers.map(({ text }) => /^\w+/.exec(text)[0]).sort();

test('two processes that confirm at once', async (t) => {
  const { smtp, options } = await fakeSending(t, server, { args: ['--max-sends-per-hour=7'] });
  const both = await Promise.all([spawn(t, options), spawn(t, options)]);
  const race = (inputs) => Promise.all(both.map((mcp, index) => mcp.call('send_message', inputs[index])));

  /** Each has passed every early check, and waits at its last step before the ledger until the other has too. */
  async function raceToLedger(inputs) {
    const confirmations = await Promise.all(both.map((mcp, index) => mcp.preview(inputs[index])));
    let open;
    const wait = new Promise((resolve) => (open = resolve));
    void Promise.all(both.map(() => smtp.fault({ at: 'RCPT', wait }))).then(open);
    return kinds(await race(confirmations));
  }

  await t.test('with one token deliver once', async () => {
    const confirmation = await both[0].preview(HELLO);
    const answers = await race([confirmation, confirmation]);
    assert.equal(answers.filter(({ isError }) => isError).length, 1);
    assert.equal(smtp.connections.total, 1);
  });

  await t.test('with a token each deliver once', async () => {
    for (let round = 0; round < 4; round++) {
      const input = { ...HELLO, to: [`round-${round}@example.org`] };
      assert.deepEqual(await raceToLedger([input, input]), ['Sent', 'duplicate']);
    }
  });

  await t.test('with one idempotency key deliver once', async () => {
    const inputs = ['a', 'b'].map((name) => ({ to: `${name}@example.org`, idempotency_key: 'k' }));
    assert.deepEqual(await raceToLedger(inputs), ['Sent', 'duplicate']);
  });

  await t.test('share the last place under the hourly limit', async () => {
    const inputs = ['c', 'd'].map((name) => ({ to: `${name}@example.org` }));
    assert.deepEqual(await raceToLedger(inputs), ['Sent', 'rate_limited']);
  });

  assert.equal(new Set(smtp.messages.map(({ to }) => to.join())).size, 7);
  assert.equal(smtp.messages.length, 7);
  assert.deepEqual(outcomesIn(await both[1].log()), Array(7).fill('sent'));
});

const hangAt = (at) => (smtp) => smtp.fault({ at, action: 'hang' });
const hangAtImap = (pattern) => (smtp, box) =>
  server.fault({ match: ({ user, text }) => user === box.user && pattern.test(text), hang: true }).triggered;

describe('kill -9 and a retry', { concurrency: 2 }, () => {
  for (const [step, stall, logged, delivered] of [
    ['while reading the draft', hangAtImap(/^UID FETCH/), [], 0],
    ['at the greeting', hangAt('GREETING'), [], 0],
    ['at AUTH', hangAt('AUTH'), [], 0],
    ['at MAIL', hangAt('MAIL'), [], 0],
    ['at RCPT', hangAt('RCPT'), [], 0],
    ['at DATA', hangAt('DATA'), ['outcome unknown'], 0],
    ['at a final dot that is dropped', hangAt('MESSAGE'), ['outcome unknown'], 0],
    [
      'at a final dot that is accepted',
      (smtp) => smtp.fault({ at: 'MESSAGE', action: 'hang-after' }),
      ['outcome unknown'],
      1,
    ],
    ['at QUIT', hangAt('QUIT'), ['sent'], 1],
    ['while removing the draft', hangAtImap(/^UID MOVE/), ['sent'], 1],
    ['while looking in Sent', hangAtImap(/^EXAMINE "?Sent/), ['sent'], 1],
  ]) {
    test(step, async (t) => {
      const { box, smtp, options } = await fakeSending(t, server);
      const input = { draft_uid: await box.append('Drafts', 'To: bob@example.org\n\nHello\n') };
      const victim = await spawn(t, options);
      const confirmation = await victim.preview(input);
      const reached = stall(smtp, box);
      const answer = victim.call('send_message', confirmation);
      await reached;
      process.kill(victim.pid, 'SIGKILL');
      await assert.rejects(answer, /Connection closed/);

      const next = await spawn(t, options);
      assert.deepEqual([outcomesIn(await next.log()), smtp.messages.length], [logged, delivered]);
      // A caller repeats the confirmation, and then starts again from a preview.
      await next.call('send_message', confirmation);
      const { text, isError } = await next.call('send_message', input);
      if (!isError) await next.ok('send_message', { ...input, confirm_token: tokenOf(text) });
      else assert.match(text, /^duplicate: |already sent/);
      assert.deepEqual(
        [outcomesIn(await next.log()), smtp.messages.length],
        logged.length > 0 ? [logged, delivered] : [['sent'], 1],
      );
    });
  }
});
