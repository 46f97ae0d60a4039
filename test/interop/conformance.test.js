// The MCP conformance suite's general scenarios. Its others call tools that only its own example server has.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { startFakeImap } from '../fakes/imap/index.js';
import { spawnHttp } from '../support/http.js';
import { scratchDirectory } from '../support/mcp.js';
import { run } from '../support/run.js';

const cache = process.env.MAIL_TEST_CONFORMANCE ?? '/var/cache/mail-mcp-conformance';
const [node, suite] = [join(cache, 'bin/node'), join(cache, 'node_modules/.bin/conformance')];

test('the conformance suite', async (t) => {
  assert.ok(
    existsSync(node) && existsSync(suite),
    'The suite is missing: run scripts/install-conformance.sh.',
  );
  const server = await startFakeImap();
  t.after(() => server.stop());
  const { url } = await spawnHttp(t, {
    server,
    box: { user: 'ann' },
    profile: 'sieve=localhost:4190',
    args: ['--allow-bulk'],
  });

  for (const scenario of ['server-initialize', 'ping', 'tools-list', 'dns-rebinding-protection']) {
    await t.test(scenario, async () => {
      const { status, stdout, stderr } = await run(
        node,
        [suite, 'server', '--url', url, '--scenario', scenario],
        { cwd: scratchDirectory() },
      );
      assert.equal(status, 0, stdout + stderr);
      assert.match(stdout, /Passed: ([1-9]\d*)\/\1, 0 failed, 0 warnings/);
    });
  }
});
