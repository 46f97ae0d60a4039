import type { Option } from './option.js';
import { ALL_OPTIONS } from './options.js';

/** The options' part of `--help`. */
export function helpText(): string {
  return [
    'Options (a flag beats its variable, which beats the configuration file):',
    ...ALL_OPTIONS.map(describe),
    '  -h, --help\n      Print this help',
    '  --version\n      Print the version',
  ].join('\n');
}

function describe({ flag, argument, variable, fallback, description }: Option): string {
  const usage = argument === undefined ? `--${flag}` : `--${flag}=${argument}`;
  return `  ${usage.padEnd(36)}${variable}\n      ${description}${fallback === undefined ? '' : ` (default: ${fallback})`}`;
}
