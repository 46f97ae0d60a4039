// Compiles src/ into dist/, and links the command. On a fresh clone it installs the dependencies first.
import { execSync } from 'node:child_process';
import { chmodSync, existsSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

// Tools report on stderr, because a command that builds first may own stdout.
const run = (command) => execSync(command, { stdio: ['ignore', process.stderr, process.stderr] });

try {
  if (!existsSync('node_modules/typescript'))
    run('npm ci --include=dev --ignore-scripts --global=false --no-audit --no-fund');
  rmSync('dist', { recursive: true, force: true });
  run('node node_modules/typescript/bin/tsc');
  // Coverage is counted on the modules as they were compiled.
  if (!process.env.NODE_V8_COVERAGE) run('node scripts/link.js');
} catch {
  process.exit(1);
}
if (existsSync('dist/cli/main.js')) chmodSync('dist/cli/main.js', 0o755);
