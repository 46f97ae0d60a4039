import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { byTurns } from '../sampling.js';
import { linesOf } from '../table.js';

const SCRIPT = fileURLToPath(new URL('../envelopes.js', import.meta.url));

export async function library({ dovecot, proxy, box, count, rounds }) {
  const env = { NODE_EXTRA_CA_CERTS: dovecot.caFile };
  const samples = await byTurns(rounds, ['mail-mcp', 'imapflow'], async (name) => {
    const args = [SCRIPT, name, String(proxy.port), box.user, box.password];
    return JSON.parse((await promisify(execFile)(process.execPath, args, { env })).stdout);
  });
  for (const { described } of samples) assert.equal(described, count);
  return linesOf('All envelopes and structures, against imapflow', samples, { cpu: { share: 1 / 3 } });
}
