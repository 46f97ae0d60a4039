// Two replicas behind nginx, on one PostgreSQL.
import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { after, before, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import * as bulk from '../support/bulk.js';
import { HEADER_AUTH, loginOf, toolCall } from '../support/http.js';
import { createMailbox } from '../support/mailbox.js';
import { fakeSending, HELLO, sending, sendingOptions } from '../support/sending.js';
import { startWireProxy } from '../support/wire-proxy.js';
import { startDovecot } from './servers/dovecot.js';
import { keepStateInPostgres } from './servers/postgres.js';
import { startReplicas } from './servers/replicas.js';
import { startSubmission } from './servers/submission.js';

keepStateInPostgres();
let server, copying, postfix;
before(async () => {
  [server, copying] = await Promise.all([startDovecot(), startDovecot({ without: ['MOVE'] })]);
  postfix = await startSubmission(server);
});
after(() => Promise.all([postfix.stop(), server.stop(), copying.stop()]));

const SHARED = [HEADER_AUTH, '--public-url=https://mcp.example.org', '--metrics'];
const firstWords = (answers) => answers.map(({ text }) => /^\w+/.exec(text)[0]).toSorted();

/** `one` and `two` reach a certain replica, and `any` is the SDK's client, served by whichever is next. */
async function start(t, box, options) {
  const service = await startReplicas(t, { ...options, box: undefined, args: [...options.args, ...SHARED] });
  const [one, two] = service.replicas.map((replica) => sending(service.through(replica, loginOf(box))));
  const kill = async (index) => {
    service.replicas[index].kill('SIGKILL');
    await service.replicas[index].exited;
  };
  return { ...service, one, two, kill, any: sending(await service.front.connect(loginOf(box))) };
}

async function startWithPostfix(t) {
  const [ann, bob] = await Promise.all([createMailbox(server), createMailbox(server)]);
  t.after(() => Promise.all([ann.close(), bob.close()]));
  const service = await start(t, ann, sendingOptions({ server, smtp: postfix, box: ann }));
  const letter = (subject) => ({ to: [bob.address], subject, allow_duplicate: true });
  /** Postfix delivers after it has accepted, so a last message is sent, and awaited with the others. */
  const assertDelivered = async (...subjects) => {
    await service.any.send(letter('Last'));
    const expected = [...subjects, 'Last'].toSorted((a, b) => a.localeCompare(b));
    const signal = AbortSignal.timeout(120_000);
    while ((await bob.messages('INBOX')).length < expected.length) await sleep(50, 0, { signal });
    assert.deepEqual(await bulk.subjects(bob, 'INBOX'), expected);
    assert.deepEqual(await bulk.subjects(ann, 'Sent'), expected);
  };
  return { ...service, ann, letter, assertDelivered };
}

async function startWithNews(t, imap, count) {
  const box = await bulk.newsMailbox(imap, count);
  const proxy = await startWireProxy(imap);
  t.after(() => Promise.all([proxy.stop(), box.close()]));
  const original = await bulk.snapshot(box);
  const assertAsBefore = async () => assert.deepEqual(await bulk.snapshot(box), original);
  return { ...(await start(t, box, bulk.bulkOptions(proxy, box))), box, proxy, assertAsBefore };
}

/** Freezes the first replica as it sends the second such command, and kills it once the server has carried that out. */
function killAtSecond(command, { proxy, replicas, kill }) {
  let seen = 0;
  const match = {
    [Symbol.search]: (line) =>
      line.includes(command) && ++seen === 2 && replicas[0].kill('SIGSTOP') ? 0 : -1,
  };
  return proxy.cut({ match, when: 'after' }).then(() => kill(0));
}

test('a send previewed on one replica is confirmed on the other, even after the first is killed', async (t) => {
  const { one, two, any, kill, letter, assertDelivered } = await startWithPostfix(t);
  const attachments = [{ filename: 'a.bin', content: randomBytes(3e6).toString('base64') }];
  assert.match(await one.ok('send_message', await two.preview({ ...letter('Big'), attachments })), /^Sent/);
  const confirmation = await one.preview(letter('Orphan'));
  await kill(0);
  assert.match(await any.ok('send_message', confirmation), /^Sent/);
  assert.match(await any.log(), /\| sent \|.*Orphan[^]*\| sent \|.*Big/);
  await assertDelivered('Big', 'Orphan');
});

test('racing confirmations deliver once', async (t) => {
  const { any, replicas, letter, assertDelivered } = await startWithPostfix(t);
  const subjects = ['A', 'B', 'C', 'D', 'E', 'F'];
  for (const [round, subject] of subjects.entries()) {
    // By turns, all with one token and each with its own.
    const shared = round % 2 === 0 && (await any.preview(letter(subject)));
    const confirmations = [];
    while (confirmations.length < 4) confirmations.push(shared || (await any.preview(letter(subject))));
    const answers = await Promise.all(confirmations.map((input) => any.call('send_message', input)));
    assert.equal(answers.filter(({ isError }) => !isError).length, 1, subject);
    if (!shared) assert.deepEqual(firstWords(answers), ['Sent', 'duplicate', 'duplicate', 'duplicate']);
  }
  await assertDelivered(...subjects);
  for (const { logs } of replicas) assert.ok(logs.filter(({ ok }) => ok === false).length >= subjects.length);
});

for (const { moment, fault, log, delivered } of [
  {
    moment: 'before the message',
    fault: { at: 'RCPT', action: 'hang' },
    log: /^The log is empty/,
    delivered: 0,
  },
  {
    moment: 'before the verdict',
    fault: { at: 'MESSAGE', action: 'hang-after' },
    log: /\| outcome unknown \|/,
    delivered: 1,
  },
  { moment: 'after the verdict', fault: { at: 'QUIT', action: 'hang' }, log: /\| sent \|/, delivered: 1 },
]) {
  test(`a send whose replica is killed ${moment} is logged truly, and a retry makes it one delivery`, async (t) => {
    const { box, smtp, options } = await fakeSending(t, server);
    const { one, any, kill } = await start(t, box, options);
    const confirmation = await any.preview(HELLO);
    const killed = smtp.fault(fault).then(() => kill(0));
    await assert.rejects(one.call('send_message', confirmation), /HTTP 502/);
    await killed;
    assert.match(await any.log(), log);
    assert.equal(smtp.messages.length, delivered);
    await any.fails('send_message', confirmation);
    if (delivered) assert.match(await any.fails('send_message', HELLO), /^duplicate: /);
    else await any.send(HELLO);
    assert.equal(smtp.messages.length, 1);
  });
}

test('racing confirmations make one bulk change, and racing undos no copies', async (t) => {
  const { one, any, box, assertAsBefore } = await startWithNews(t, copying, 20);
  for (let round = 0; round < 3; round++) {
    const confirmation = await bulk.confirming(one, bulk.MOVE_NEWS);
    const answers = await Promise.all([1, 2].map(() => any.call('bulk_update', confirmation)));
    assert.deepEqual(firstWords(answers), ['Moved', 'This']);
    assert.equal((await box.messages('News')).length, 21);
    const id = await bulk.latestId(any);
    const undos = await Promise.all([1, 2].map(() => any.ok('undo', { id })));
    assert.equal(undos.filter((text) => text.includes('Moved back')).length, 1);
    await assertAsBefore();
  }
});

test('a bulk change whose replica is killed is undone by the other', async (t) => {
  const service = await startWithNews(t, server, 260);
  const { one, two, any, assertAsBefore } = service;
  const confirmation = await bulk.confirming(two, bulk.MOVE_NEWS);
  const killed = killAtSecond('UID MOVE', service);
  await assert.rejects(one.call('bulk_update', confirmation), /HTTP 502/);
  await killed;
  assert.match(await any.ok('list_changes'), /250\/260, 10 unconfirmed/);
  await any.ok('undo', { id: await bulk.latestId(any) });
  await assertAsBefore();
});

test('an undo whose replica is killed is finished by the other', async (t) => {
  const service = await startWithNews(t, copying, 260);
  const { one, two, any, assertAsBefore } = service;
  const id = bulk.idOf(await bulk.applied(two, bulk.MOVE_NEWS));
  const killed = killAtSecond('UID COPY', service);
  await assert.rejects(one.call('undo', { id }), /HTTP 502/);
  await killed;
  await any.ok('undo', { id });
  await assertAsBefore();
});

test('a replica that is stopping finishes its send, and nginx takes new calls elsewhere', async (t) => {
  const { box, smtp, options } = await fakeSending(t, server);
  const { one, any, replicas, front } = await start(t, box, options);
  const confirmation = await any.preview(HELLO);
  let release;
  const reached = smtp.fault({ at: 'RCPT', wait: new Promise((resolve) => (release = resolve)) });
  const sent = one.ok('send_message', confirmation);
  await reached;
  replicas[0].kill('SIGTERM');
  await replicas[0].logged('stopping');
  const large = toolCall('send_message', { ...HELLO, body: 'word '.repeat(20_000) });
  for (let call = 0; call < 4; call++) {
    assert.match((await front.send(large, { headers: loginOf(box) })).text, /confirm_token: \w+/);
  }
  release();
  assert.match(await sent, /^Sent/);
  assert.equal((await replicas[0].exited).status, 0);
  assert.ok(replicas[0].logs.some(({ status }) => status === 503));
});

test('each replica has its metrics, which nginx does not pass on', async (t) => {
  const { one, replicas, front } = await startWithNews(t, server, 1);
  await one.ok('list_changes');
  const scrape = (http, path = '/metrics') => http.send('', { method: 'GET', path });
  const counted = async (replica) => (await scrape(replica)).text.includes('tool="list_changes"');
  assert.deepEqual(await Promise.all(replicas.map(counted)), [true, false]);
  for (const path of ['/metrics', '/metrics/', '/metrics?a', '/metrics?/../mcp', '/metrics#']) {
    assert.equal((await scrape(front, path)).status, 404, path);
  }
});
