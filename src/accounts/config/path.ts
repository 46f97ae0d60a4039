import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { ConfigurationError } from '../errors.js';

export interface PathContext {
  readonly env: NodeJS.ProcessEnv;
  /** Where relative paths start. */
  readonly directory: string;
}

const XDG_DEFAULTS = { XDG_CONFIG_HOME: '.config', XDG_STATE_HOME: '.local/state' };

/** MCP clients start the server without a shell, so `~` and the XDG directories are expanded here. */
export function expandPath(text: string, { env, directory }: PathContext): string {
  if (text.includes('://') || text.includes('\0')) throw new ConfigurationError('expected a path');
  const home = (): string => env.HOME || homedir();
  if (/^~([/\\]|$)/.test(text)) return join(home(), text.slice(1));
  for (const [variable, usual] of Object.entries(XDG_DEFAULTS)) {
    if (!text.startsWith(`$${variable}/`)) continue;
    // The XDG specification has a relative path ignored.
    const base = env[variable] ?? '';
    return join(isAbsolute(base) ? base : join(home(), usual), text.slice(variable.length + 1));
  }
  return resolve(directory, text);
}
