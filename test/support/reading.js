// What the tests of the reading tools share: a mailbox with the product on it, and ways to take answers apart.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startFakeImap } from '../fakes/imap/index.js';
import { scratchDirectory, startMcp } from './mcp.js';

const FENCE = /^--- BEGIN UNTRUSTED (\w+): .* ---\n([^]*)\n--- END UNTRUSTED \1 ---$/m;

/** What stands inside an answer's fence. */
export function fenced(answer) {
  assert.match(answer, FENCE);
  return FENCE.exec(answer)[2];
}

/** What the product says in its own voice. */
export const unfenced = (answer) => answer.replace(FENCE, '');

/** A listing's rows without their heading, each as its cells. */
export const rows = (answer) =>
  fenced(answer)
    .split('\n')
    .slice(1)
    .map((row) => row.split(' | '));

export const subjects = (answer) => rows(answer).map((cells) => cells.slice(4).join(' | '));

/** The folder that a listing is of. */
export const folderNamed = (answer) => JSON.parse(/^"(?:[^"\\]|\\.)*"/.exec(answer)[0]);

export const LOGIN = 'ann@example.org';

/** A fake of the test's own, for faults and counts, and the product on it. `user` is the stored mailbox. */
export async function onFake(t, { fake, ...options } = {}) {
  const server = await startFakeImap(fake);
  const mcp = await startMcp(t, { server, box: { user: LOGIN }, ...options });
  t.after(() => server.stop());
  return { server, user: server.user(LOGIN), mcp };
}

/** A configuration file: the flag that names it, and `write` to replace what it says. */
export function configFile(text) {
  const path = join(scratchDirectory(), 'config.toml');
  const write = (content) => writeFileSync(path, content, { mode: 0o600 });
  write(text);
  return { flag: `--config=${path}`, path, write };
}

/** An answer without the random markers of its fences, to be compared with another. */
export const withoutNonces = (answer) => answer.replace(/UNTRUSTED \w+/g, 'UNTRUSTED');
