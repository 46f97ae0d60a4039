// Writes the generated tables of docs/configuration.md from the build. With --check, only compares them.
import { PRESETS } from '#dist/accounts/presets.js';
import { parseProfile } from '#dist/accounts/profile.js';
import { ALL_OPTIONS } from '#dist/cli/settings/options.js';
import { code, generate, table } from './page.js';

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

await generate('configuration.md', tables);
