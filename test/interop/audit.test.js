import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { auditedMailbox, auditScenarios, runAudit } from '../scenarios/audit.js';
import { run } from '../support/run.js';
import { startCyrus } from './servers/cyrus.js';
import { startDovecot } from './servers/dovecot.js';

const QUOTA = `mail_plugins = quota
protocol imap {
  mail_plugins = quota imap_quota
}
plugin {
  quota = maildir:User
  quota_rule = *:storage=10M
}`;

describe('Dovecot', () => {
  let server;
  before(async () => (server = await startDovecot({ config: QUOTA })));
  after(() => server.stop());

  auditScenarios(() => ({ server, sievePort: server.ports.sieve }));

  test('audit shows the quota', async () => {
    const box = await auditedMailbox(server, server.ports.sieve);
    assert.match((await runAudit({ server, box })).stdout, /User: 54 KB of 10 MB/);
  });

  for (const [name, port, expected] of [
    ['folder-sizes', 'imaps', /'INBOX' +│ 3 [^]*limit: 10485760/],
    ['top-senders', 'imaps', /'news@example\.com' │ 3 /],
    ['forwarding-rules', 'sieve', /'leak' │ false +│ 2 +│ 'redirect' │ 'spy@example\.net'/],
  ]) {
    test(`examples/${name}.js`, async () => {
      const { user, password } = await auditedMailbox(server, server.ports.sieve);
      const env = {
        MAIL_HOST: 'localhost',
        MAIL_PORT: server.ports[port],
        MAIL_CA_FILE: server.caFile,
        MAIL_USER: user,
        MAIL_PASSWORD: password,
      };
      const { status, stdout, stderr } = await run(process.execPath, [`examples/${name}.js`], { env });
      assert.equal(status, 0, stderr);
      assert.match(stdout, expected);
    });
  }
});

describe('Cyrus', () => {
  let server;
  before(async () => (server = await startCyrus()));
  after(() => server.stop());

  auditScenarios(() => ({ server, sievePort: server.ports.sieve }));
});
