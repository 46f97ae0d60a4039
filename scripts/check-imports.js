// Enforces the layering in docs/architecture.md, and that the fakes share no code with the product.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';

const LAYERS = [
  'cli',
  'http',
  'mcp',
  'outbox',
  'mailbox',
  'accounts',
  'store',
  'documents',
  'sieve',
  'protocol',
  'mime',
];
const PURE_LAYERS = new Set(['mime', 'sieve']);
const NODE_MODULES_WITHOUT_IO = new Set([
  'node:buffer',
  'node:crypto',
  'node:module',
  'node:url',
  'node:util',
]);
const AUDIT = join('src', 'cli', 'audit', 'collect');
const LIBRARIES = new Set(
  Object.values(JSON.parse(readFileSync('package.json', 'utf8')).exports).flatMap((entry) =>
    entry.default ? join(entry.default.replace('dist', 'src')) : [],
  ),
);

function* importsUnder(directory) {
  for (const name of readdirSync(directory, { recursive: true })) {
    if (!/\.[jt]s$/.test(name)) continue;
    const file = join(directory, name);
    const imports = /(?:^(?:import\b|export\b|\})[^'\n]* from |^import |\bimport\()'([^']+)'/gm;
    for (const [, specifier] of readFileSync(file, 'utf8').matchAll(imports)) {
      yield {
        file,
        specifier,
        target: specifier.startsWith('.') ? join(dirname(file), specifier) : undefined,
      };
    }
  }
}

const layerOf = (path) => relative('src', path).split(sep)[0];

function faultInSource({ file, specifier, target }) {
  const layer = layerOf(file);
  if (!LAYERS.includes(layer)) return 'is in no layer';
  if (target && LAYERS.indexOf(layerOf(target)) < LAYERS.indexOf(layer)) return 'imports upward';
  if (PURE_LAYERS.has(layer) && specifier.startsWith('node:') && !NODE_MODULES_WITHOUT_IO.has(specifier)) {
    return 'must do no I/O';
  }
  if (
    specifier.startsWith('@modelcontextprotocol/') &&
    layer !== 'http' &&
    !file.includes(join('mcp', 'sdk'))
  ) {
    return 'bypasses the SDK adapter';
  }
  if (file.startsWith(AUDIT) && target && !target.startsWith(AUDIT) && !LIBRARIES.has(target)) {
    return 'must use the public libraries alone';
  }
  return undefined;
}

function faultInFake({ specifier, target }) {
  return specifier.startsWith('#dist') || /^(src|dist)\b/.test(target ?? '') ? 'uses the product' : undefined;
}

for (const [directory, faultIn] of [
  ['src', faultInSource],
  ['test/fakes', faultInFake],
]) {
  for (const entry of importsUnder(directory)) {
    const fault = faultIn(entry);
    if (!fault) continue;
    console.error(`${entry.file} ${fault}: ${entry.specifier}`);
    process.exitCode = 1;
  }
}
