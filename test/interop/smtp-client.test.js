import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { SmtpClient } from '#dist/protocol/smtp/index.js';
import { ANN, connectClient } from '../support/lock-step-client.js';
import { createMailbox } from '../support/mailbox.js';
import { seeded } from '../support/random.js';
import { startDovecot } from './servers/dovecot.js';
import { startSubmission } from './servers/submission.js';

let dovecot;
let postfix;
before(async () => {
  dovecot = await startDovecot({ config: 'auth_mechanisms = plain login xoauth2 oauthbearer' });
  postfix = await startSubmission(dovecot);
});
after(() => Promise.all([postfix.stop(), dovecot.stop()]));

const connect = (t, server = postfix, tls = 'tls') =>
  connectClient(t, SmtpClient, server, { tls, port: server.ports[tls === 'tls' ? 'smtps' : 'submission'] });

async function logIn(t, tls) {
  const client = await connect(t, postfix, tls);
  await client.login(ANN);
  return client;
}

/** Postfix delivers some time after it has accepted, and IMAP is the only place to see that. */
async function delivered(mailbox) {
  for (let tries = 0; tries < 1200; tries++) {
    const messages = await mailbox.messages('INBOX', { raw: true });
    if (messages.length > 0) return messages.map(({ raw }) => raw.toString());
    await sleep(50);
  }
  return assert.fail('Nothing was delivered');
}

const bodyOf = (raw) => raw.slice(raw.indexOf('\r\n\r\n') + 4);
const mail = (to, body) => ({ from: ANN.user, to, message: Buffer.from(`Subject: Hello\r\n\r\n${body}`) });

for (const tls of ['tls', 'starttls']) {
  test(`over ${tls}, dots and 8-bit text reach every recipient unchanged`, async (t) => {
    const mailboxes = [await createMailbox(dovecot), await createMailbox(dovecot)];
    const random = seeded(25);
    const body = random.list(20_000, 20_000, () => `${random.text('..я a', 0, 40)}\r\n`).join('');
    const client = await logIn(t, tls);
    const receipt = await client.send(
      mail(
        mailboxes.map(({ address }) => address),
        body,
      ),
    );
    await client.logout();
    assert.match(receipt.text, /queued as/);
    for (const mailbox of mailboxes) assert.ok(bodyOf((await delivered(mailbox))[0]) === body);
  });
}

test('commands behind a dot with bare line ends stay in the body', async (t) => {
  const mailbox = await createMailbox(dovecot);
  await (await logIn(t)).send(mail([mailbox.address], 'a\n.\nRSET\r.\rQUIT\n.\r\nb'));
  assert.equal(bodyOf((await delivered(mailbox))[0]), 'a\r\n.\r\nRSET\r\n.\r\nQUIT\r\n.\r\nb\r\n');
});

test('a refused recipient stops the message for all, and the connection goes on', async (t) => {
  const mailbox = await createMailbox(dovecot);
  const client = await logIn(t);
  const error = await client
    .send(mail([mailbox.address, 'аня@elsewhere.test'], 'first'))
    .catch((reason) => reason);
  assert.deepEqual(
    error.refused.map(({ address, code }) => [address, code]),
    [['аня@elsewhere.test', '5.7.1']],
  );
  await client.send(mail([mailbox.address], 'second'));
  assert.deepEqual((await delivered(mailbox)).map(bodyOf), ['second\r\n']);
});

test('without a login nothing is accepted', async (t) => {
  await assert.rejects((await connect(t)).send(mail(['bob@example.org'], 'a')), {
    name: 'RecipientsRefusedError',
  });
});

for (const [mechanism, field] of [
  ['plain', 'password'],
  ['login', 'password'],
  ['xoauth2', 'accessToken'],
  ['oauthbearer', 'accessToken'],
]) {
  test(`AUTH ${mechanism.toUpperCase()} is refused, then accepted`, async (t) => {
    const server = await startSubmission(dovecot, { config: `smtpd_sasl_mechanism_filter = ${mechanism}` });
    t.after(server.stop);
    const client = await connect(t, server);
    assert.deepEqual(client.capabilities.mechanisms, [mechanism.toUpperCase()]);
    await assert.rejects(client.login({ user: ANN.user, [field]: 'x'.repeat(600) }), {
      reason: 'credential',
    });
    await client.login({ user: ANN.user, [field]: 'secret' });
  });
}
