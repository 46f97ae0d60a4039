// Approvals, owners' sessions and the Matrix bot, with two replicas behind nginx on one PostgreSQL.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { ANN, startBot } from '../support/matrix.js';
import { OUTSIDE, startShared, Visitor } from '../support/owners.js';
import { sending } from '../support/sending.js';
import { bearer } from '../support/sign-in.js';
import { startDovecot } from './servers/dovecot.js';
import { keepStateInPostgres } from './servers/postgres.js';
import { startReplicas } from './servers/replicas.js';

keepStateInPostgres();
let server;
before(async () => (server = await startDovecot()));
after(() => server.stop());

// With no guard against duplicates, only the request's own state stands between two approvals and two deliveries.
const UNGUARDED = { args: ['--dedup-window=0', '--public-url=https://mail.example.org'] };

/** Puts two processes in the place of the server that `shared` has started. The owner's requests alternate. */
async function replicate(t, shared) {
  await shared.http.stop();
  const { replicas, front } = await startReplicas(t, shared.options);
  return {
    ...shared,
    replicas,
    agent: sending(await front.connect(bearer(await shared.key('assistant')))),
    owner: await new Visitor(front).signIn(await shared.link()),
    kill: (replica) => {
      replica.kill('SIGKILL');
      return replica.exited;
    },
  };
}

const decisionsOf = ({ logs }) => logs.filter(({ event }) => event === 'decision');

test('a message is announced once, and goes once when a 👍 races the dashboard', async (t) => {
  const { home, smtp, agent, owner, replicas, join } = await replicate(
    t,
    await startBot(t, server, UNGUARDED),
  );
  const room = await join(ANN);
  const announcements = () => home.posts(room).filter(({ content }) => content.body.includes('Subject:'));
  await agent.send(OUTSIDE);
  const event = await home.until(() => announcements()[0]);
  const [[id], csrf] = [await owner.waiting(), await owner.csrf()];

  const presses = [1, 2, 3, 4].map(() => owner.post('/dashboard/request', { id, verdict: 'approve', csrf }));
  home.react(room, ANN, event, '👍');
  await Promise.all([...presses, home.heard()]);
  await Promise.all(replicas.map((replica) => replica.logged('decision', 2)));
  assert.equal(smtp.messages.length, 1);
  assert.match(await agent.log(), /\| approved and sent \|/);
  // The homeserver would hide a repeat, so its requests are counted: a welcome, a link, the announcement, the outcome.
  assert.deepEqual(
    [announcements().length, home.requests.filter(({ name }) => name === 'send').length],
    [1, 4],
  );
});

test('a request, a session and an announcement outlive the replica that ran the bot', async (t) => {
  const shared = await replicate(t, await startBot(t, server, UNGUARDED));
  const { home, smtp, store, agent, owner, replicas, join, kill } = shared;
  const room = await join(ANN);
  for (const subject of ['Unwanted', 'By reaction', 'By button']) await agent.send({ ...OUTSIDE, subject });
  await home.until(() => home.posts(room).length === 5);
  const announcementOf = (subject) => home.posts(room).find(({ content }) => content.body.includes(subject));
  home.react(room, ANN, announcementOf('Unwanted'), '👎');
  await home.heard();
  await Promise.race(replicas.map((replica) => replica.logged('decision')));
  await kill(replicas.find((replica) => decisionsOf(replica).length > 0));

  home.react(room, ANN, announcementOf('By reaction'), '👍');
  assert.equal((await owner.decide((await owner.waiting())[1], 'approve')).status, 200);
  await store.database.run('UPDATE matrix_bots SET held_until = 1');
  await home.heard();
  assert.deepEqual(
    smtp.messages.map(({ raw }) => /^Subject: (.*)$/m.exec(raw)[1]),
    ['By button', 'By reaction'],
  );
  assert.equal(home.posts(room).length, 7);
});

for (const { moment, fault, delivered } of [
  { moment: 'before the message', fault: { at: 'RCPT', action: 'hang' }, delivered: 0 },
  { moment: 'before the verdict', fault: { at: 'MESSAGE', action: 'hang-after' }, delivered: 1 },
]) {
  test(`an approval whose replica is killed ${moment} is not repeated, and its draft stays`, async (t) => {
    const { ann, smtp, agent, owner, replicas, kill } = await replicate(
      t,
      await startShared(t, server, UNGUARDED),
    );
    await agent.send(OUTSIDE);
    const [id] = await owner.waiting();
    const killed = smtp.fault(fault).then(() => kill(replicas[0]));
    await assert.rejects(new Visitor(replicas[0], owner.cookie).decide(id, 'approve'), /fetch failed/);
    await killed;
    assert.match((await owner.decide(id, 'approve')).text, /no longer open: approved, outcome unknown/);
    assert.deepEqual([smtp.messages.length, (await ann.messages('Drafts')).length], [delivered, 1]);
  });
}
