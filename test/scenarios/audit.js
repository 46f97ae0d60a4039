import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { ManageSieveClient } from '#dist/protocol/managesieve/index.js';
import { mail } from '../support/mail.js';
import { createMailbox } from '../support/mailbox.js';
import { commandLine, MAIN } from '../support/mcp.js';
import { run } from '../support/run.js';

const LARGE = mail({ from: 'Big <big@example.net>', subject: 'Photos \x1b[2J', text: 'x '.repeat(20_000) });

/** A mailbox with four messages from two senders, one script that forwards and one that does not. */
export async function auditedMailbox(server, sievePort) {
  const box = await createMailbox(server);
  await box.createFolder('Счета');
  await box.append('INBOX', mail({ from: 'News <NEWS@example.com>' }), { flags: ['\\Seen'] });
  await box.append('INBOX', mail({ from: 'news@example.com' }));
  await box.append('INBOX', mail({ from: 'news@example.com' }));
  await box.append('Счета', LARGE);
  const sieve = await ManageSieveClient.connect({
    host: 'localhost',
    port: sievePort,
    ca: readFileSync(server.caFile, 'utf8'),
  });
  await sieve.login({ user: box.user, password: box.password });
  await sieve.putScript('tidy', '# redirect "nobody@example.net";\nkeep;');
  await sieve.putScript('leak', 'keep;\nredirect "spy@example.net";');
  await sieve.setActive('tidy');
  await sieve.logout();
  return box;
}

export function runAudit(options, ...flags) {
  const { args, env } = commandLine(options);
  return run(process.execPath, [MAIN, 'audit', ...flags, ...args], { env });
}

/** `servers()` gives `{ server, sievePort }` once they are up. */
export function auditScenarios(servers) {
  const setUp = async () => {
    const { server, sievePort } = servers();
    return { server, box: await auditedMailbox(server, sievePort), profile: `sieve=localhost:${sievePort}` };
  };

  test('audit --json reports encryption, sizes, senders and forwarding, and changes nothing', async () => {
    const options = await setUp();
    const before = await options.box.messages('INBOX');
    const { status, stdout, stderr } = await runAudit(options, '--json');
    assert.equal(stderr, '');
    const [report] = JSON.parse(stdout);
    assert.deepEqual(report.problems, []);
    assert.equal(status, 0);

    assert.deepEqual(
      report.services.map(({ service, tls }) => `${service} ${tls}`),
      ['imap tls', 'managesieve starttls'],
    );
    for (const { encryption, mechanisms } of report.services) {
      assert.match(encryption.protocol, /^TLSv1\.[23]$/);
      assert.equal(encryption.subject, 'localhost');
      assert.ok(new Date(encryption.expires) > new Date());
      assert.ok(mechanisms.includes('PLAIN'));
    }
    assert.ok(report.services[0].capabilities.includes('UIDPLUS'));
    const folder = (name) => report.folders.find((row) => row.name === name);
    assert.deepEqual([folder('INBOX').messages, folder('INBOX').unread], [3, 2]);
    assert.deepEqual(folder('Счета'), {
      name: 'Счета',
      messages: 1,
      unread: 1,
      bytes: Buffer.byteLength(LARGE),
    });
    assert.deepEqual([report.largest[0].folder, report.largest[0].from], ['Счета', 'big@example.net']);
    assert.deepEqual(
      report.senders.map(({ address, messages }) => [address, messages]),
      [
        ['news@example.com', 3],
        ['big@example.net', 1],
      ],
    );
    assert.deepEqual(report.forwards, [
      {
        script: 'leak',
        active: false,
        line: 2,
        command: 'redirect',
        addresses: ['spy@example.net'],
        literal: true,
      },
    ]);
    assert.deepEqual(await options.box.messages('INBOX'), before);
  });

  test('audit prints tables in which mail cannot drive the terminal', async () => {
    const { status, stdout } = await runAudit(await setUp());
    assert.equal(status, 0);
    assert.match(stdout, /^INBOX +3 +2 +\d+ B$/m);
    assert.match(stdout, /^leak +inactive +2 +redirect +spy@example\.net$/m);
    assert.match(stdout, /Photos/);
    assert.ok(!stdout.includes('\x1b'));
  });
}
