// Runs every *.test.js: with --interop those that need real servers, otherwise all the others.
// The files are named one by one, since Node versions disagree on what a directory argument means.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join, sep } from 'node:path';

const interop = process.argv.includes('--interop');
const files = readdirSync('test', { recursive: true })
  .filter((file) => file.endsWith('.test.js') && file.startsWith(`interop${sep}`) === interop)
  .map((file) => join('test', file))
  .toSorted();
if (files.length === 0) throw new Error('No test files found.');

const options = ['--enable-source-maps', '--test', '--test-reporter=spec', '--test-concurrency=3'];
process.exit(spawnSync(process.execPath, [...options, ...files], { stdio: 'inherit' }).status ?? 1);
