import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { after, before, describe, test } from 'node:test';
import { createMailbox } from '../../support/mailbox.js';
import { connectImap } from '../../support/raw-imap.js';
import { startWireProxy } from '../../support/wire-proxy.js';
import { startCyrus } from './cyrus.js';
import { startDovecot } from './dovecot.js';

const mail = (subject) => `Subject: ${subject}\r\n\r\n.Hello {3}\r\n`;
const subjects = async (mailbox, folder) => (await mailbox.messages(folder)).map(({ subject }) => subject);

const SERVERS = {
  Cyrus: startCyrus,
  Dovecot: startDovecot,
  'Dovecot without extensions': () =>
    startDovecot({ without: ['MOVE', 'UIDPLUS', 'LITERAL+', 'MULTIAPPEND'] }),
};

for (const [name, start] of Object.entries(SERVERS)) {
  describe(`the test tools on ${name}`, () => {
    let server;
    before(async () => (server = await start()));
    after(async () => {
      await server.stop();
      assert.equal(existsSync(server.directory), false);
    });

    test('a mailbox keeps what is put in it, apart from every other', async () => {
      const [mailbox, other] = await Promise.all([createMailbox(server), createMailbox(server)]);
      const date = new Date('2024-03-05T06:07:08Z');
      const flags = ['\\Deleted', '\\Seen'];
      const raw = Buffer.from(mail('=?utf-8?B?0J/RgNC40LLQtdGC?='));
      assert.equal(await mailbox.append('INBOX', raw, { flags, date }), 1);
      assert.deepEqual(await mailbox.appendMany('INBOX', [{ raw: mail('b') }, { raw: mail('c') }]), [2, 3]);
      await mailbox.createFolder('Счета & co');
      assert.ok((await mailbox.folders()).includes('Счета & co'));
      await mailbox.setFlags('INBOX', 3, ['\\Flagged']);
      assert.equal(await mailbox.move('INBOX', 3, 'Счета & co'), 1);

      const [first, ...rest] = await mailbox.messages('INBOX', { raw: true });
      assert.deepEqual(first, { uid: 1, flags, date, subject: 'Привет', raw });
      assert.equal(rest.length, 1);
      assert.deepEqual((await mailbox.messages('Счета & co'))[0].flags, ['\\Flagged']);
      await mailbox.deleteFolder('Счета & co');
      assert.deepEqual((await mailbox.folders()).sort(), (await other.folders()).sort());
      assert.deepEqual(await other.messages('INBOX'), []);
    });

    test('a wrong password is refused', async () => {
      await assert.rejects(connectImap(server, 'ann@example.org', 'wrong'), /NO/);
    });

    test('delivered mail arrives', async () => {
      const mailbox = await createMailbox(server);
      await server.deliver(mailbox.address, mail('delivered'));
      const [message] = await mailbox.messages('INBOX', { raw: true });
      assert.ok(message.raw.toString().endsWith('\r\n\r\n.Hello {3}\r\n'));
    });

    test('the proxy counts, and cuts where it is told to', async (t) => {
      const proxy = await startWireProxy(server);
      t.after(() => proxy.stop());
      const mailbox = await createMailbox(server);
      for (const when of ['before', 'after', 'during']) {
        const imap = await connectImap(proxy, mailbox.user);
        proxy.reset();
        await imap.command('NOOP');
        await imap.command('EXAMINE INBOX');
        assert.deepEqual(proxy.commands, ['t4 NOOP', 't5 EXAMINE INBOX']);
        assert.equal(proxy.roundTrips, 2);
        const cut = proxy.cut({ match: /APPEND/, when });
        await assert.rejects(imap.command('APPEND INBOX ', Buffer.from(mail(when))), /closed|ECONNRESET/);
        await cut;
      }
      assert.deepEqual(await subjects(mailbox, 'INBOX'), ['after', 'during']);
    });
  });
}
