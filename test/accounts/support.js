import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadSettings } from '#dist/cli/settings/index.js';

/** A home directory with no configuration in it. */
export const HOME = mkdtempSync(join(tmpdir(), 'mail-mcp-settings-'));
process.once('exit', () => rmSync(HOME, { recursive: true, force: true }));

/** Planted where a secret could stray. No message may hold it. */
export const SECRET = 'hunter2!x';

let files = 0;

export function fileWith(text) {
  const path = join(HOME, `file-${++files}`);
  writeFileSync(path, text);
  return path;
}

export const load = (argv = [], env = {}, extraOptions) => loadSettings(argv, { HOME, ...env }, extraOptions);

export const loadFile = (text, argv = [], env) => load([`--config=${fileWith(text)}`, ...argv], env);

/** For `assert.throws` and `assert.rejects`: a ConfigurationError that matches, and holds no secret. */
export const mistake = (pattern) => (error) => {
  assert.equal(error.name, 'ConfigurationError', error.stack);
  assert.match(error.message, pattern);
  assert.doesNotMatch(error.stack, /hunter/i);
  assert.equal(error.cause, undefined);
  return true;
};

export const folder = (name, delimiter = '/', role) => ({ name, delimiter, role });
