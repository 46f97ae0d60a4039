// Packs the built server and its dependencies as a desktop extension: node scripts/bundle.js [--out=DIR] [--url=URL]
// With the URL at which the bundle will be published, it also writes the server.json that lists it.
import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';

const { values } = parseArgs({
  options: { out: { type: 'string', default: 'release' }, url: { type: 'string' } },
});
const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));
const writeJson = (file, value) => writeFileSync(file, `${JSON.stringify(value, undefined, 2)}\n`);
const { name, version, description, license, engines } = readJson('package.json');

const setting = (type, title, text, more) => ({ type, title, description: text, ...more });
const manifest = {
  manifest_version: '0.3',
  name,
  version,
  description,
  license,
  author: { name: 'The mail-mcp maintainers' },
  server: {
    type: 'node',
    entry_point: 'dist/cli/main.js',
    mcp_config: {
      command: 'node',
      args: ['${__dirname}/dist/cli/main.js'],
      env: {
        MAIL_SERVERS: '${user_config.server}',
        MAIL_USER: '${user_config.user}',
        MAIL_PASSWORD: '${user_config.password}',
        MAIL_READ_ONLY: '${user_config.read_only}',
      },
    },
  },
  user_config: {
    server: setting('string', 'Mail server', 'A provider such as gmail or icloud, or mail:imap=HOST:993', {
      required: true,
    }),
    user: setting('string', 'Login', 'Usually your address', { required: true }),
    password: setting('string', 'Password', 'Most providers need an app password', {
      required: true,
      sensitive: true,
    }),
    read_only: setting('boolean', 'Read only', 'Offer no tool that changes anything', { default: false }),
  },
  tools_generated: true,
  // SQLite and the keychain are native modules, and npm installs only this platform's.
  compatibility: { platforms: [process.platform], runtimes: { node: engines.node } },
};

const stage = mkdtempSync(join(tmpdir(), 'mail-mcp-bundle-'));
const bundle = resolve(values.out, `${name}-${version}-${process.platform}-${process.arch}.mcpb`);
try {
  for (const entry of ['dist', 'package.json', 'package-lock.json', 'LICENSE'])
    cpSync(entry, join(stage, entry), { recursive: true });
  writeJson(join(stage, 'manifest.json'), manifest);
  execSync('npm ci --omit=dev --ignore-scripts --no-audit --no-fund', { cwd: stage });
  const { packExtension } = await import('@anthropic-ai/mcpb/cli');
  if (!(await packExtension({ extensionPath: stage, outputPath: bundle, silent: true })))
    throw new Error('Packing failed.');
} finally {
  rmSync(stage, { recursive: true, force: true });
}

if (values.url) {
  const fileSha256 = createHash('sha256').update(readFileSync(bundle)).digest('hex');
  const packages = [
    { registryType: 'mcpb', identifier: values.url, fileSha256, transport: { type: 'stdio' } },
  ];
  writeJson(join(values.out, 'server.json'), { ...readJson('server.json'), packages });
}
console.log(bundle);
