// Writes the generated tables of docs/configuration.md from the build. With --check, only compares them.
import { readFileSync, writeFileSync } from 'node:fs';
import { format } from 'prettier';
import { PRESETS } from '#dist/accounts/presets.js';
import { parseProfile } from '#dist/accounts/profile.js';
import { ALL_OPTIONS } from '#dist/cli/settings/options.js';

const PAGE = new URL('../../docs/configuration.md', import.meta.url);

const code = (text) => (text === undefined ? '' : `\`${text}\``);
const table = (headings, rows) =>
  [headings, headings.map(() => '-'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
const endpoint = (at) => (at ? `${code(`${at.host}:${at.port}`)} ${at.tls.toUpperCase()}` : '');

const tables = {
  options: table(
    ['Flag', 'Variable', 'File key', 'Default', 'Meaning'],
    ALL_OPTIONS.map(({ flag, argument, variable, key, fallback, description }) => [
      code(argument ? `--${flag}=${argument}` : `--${flag}`),
      code(variable),
      code(key),
      argument ? code(fallback) : 'off',
      description,
    ]),
  ),
  presets: table(
    ['Preset', 'IMAP', 'SMTP', 'ManageSieve'],
    [...PRESETS.keys()]
      .map(parseProfile)
      .map(({ name, imap, smtp, sieve }) => [code(name), ...[imap, smtp, sieve].map(endpoint)]),
  ),
};

const current = readFileSync(PAGE, 'utf8');
let page = current;
for (const [name, text] of Object.entries(tables)) {
  const section = new RegExp(`(<!-- generated: ${name} -->).*?(<!-- end -->)`, 's');
  if (!section.test(page)) throw new Error(`docs/configuration.md has no place for the table of ${name}.`);
  page = page.replace(section, (_, start, end) => `${start}\n\n${text}\n\n${end}`);
}
page = await format(page, { parser: 'markdown', embeddedLanguageFormatting: 'off' });

if (!process.argv.includes('--check')) writeFileSync(PAGE, page);
else if (page !== current) {
  console.error('docs/configuration.md is out of date. Run: node scripts/docs/configuration.js');
  process.exitCode = 1;
}
