import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchDirectory } from './mcp.js';

/** Options for `commandLine` under which every tool is offered. Its mailboxes are not there to connect to. */
export function everythingOn() {
  const directory = scratchDirectory();
  const config = join(directory, 'config.toml');
  writeFileSync(
    config,
    '[[account]]\nlabel = "work"\naddress = "ann@example.org"\nserver = "corp"\npassword_env = "WORK_PASSWORD"\n',
    { mode: 0o600 },
  );
  return {
    box: { user: 'bob@example.org' },
    env: { WORK_PASSWORD: 'secret' },
    args: [
      '--server=corp:imap=localhost:1,smtp=localhost:1,sieve=localhost:1',
      `--config=${config}`,
      '--allow-send',
      '--allow-vacation',
      '--allow-bulk',
      '--ask-to-send',
      '--allowed-recipients=*',
      `--download-dir=${directory}`,
      `--attach-dir=${directory}`,
    ],
  };
}
