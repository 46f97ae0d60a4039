// The shapes in which a login and password arrive. Nothing that is refused here is ever echoed.
import { isUtf8 } from 'node:buffer';
import type { Profile } from './account.js';
import { ConfigurationError } from './errors.js';
import { buildProfile } from './profile.js';
import type { Settings } from './settings.js';

export type CredentialRefusal =
  /** None of the accepted shapes, or an empty login or password. */
  | 'malformed'
  /** The prefix names no declared server, or there is no prefix and no default server. */
  | 'unknown-profile'
  /** The prefix is a `host:port`, which needs `--allow-arbitrary-hosts`. */
  | 'host-not-allowed'
  /** The header's name gives no usable label. */
  | 'bad-label'
  /** Two headers give the same label. */
  | 'duplicate-label'
  | 'too-many-accounts';

export type ServerSettings = Pick<Settings, 'profiles' | 'defaultServer' | 'allowArbitraryHosts'>;

interface Login {
  readonly profile: Profile;
  readonly login: string;
}

interface Prefixed {
  readonly prefix: string | undefined;
  readonly rest: string;
}

// A host needs a dot or brackets, so that `ann:123/45` stays a login and its password.
const HOST_PREFIX = /^((?:localhost|\[[\da-f:.]+\]|[\w-]+(?:\.[\w-]+)+):\d{1,5})\//i;
const NAME_PREFIX = /^([^/:@\\]*)\//;
const OTHER_SCHEME = /^(?:bearer|digest|negotiate|ntlm) /i;

/** Reads `login` or `profile/login`. Only the first slash separates: Exchange logins have their own. */
export function parseLogin(text: string, settings: ServerSettings): Login | CredentialRefusal {
  return resolve(splitPrefix(text, HOST_PREFIX) ?? splitName(text), settings);
}

/** Reads `login:password`, its base64 or `Basic` and its base64, with a prefix outside or inside. */
export function parseCredential(
  value: string,
  settings: ServerSettings,
): (Login & { readonly password: string }) | CredentialRefusal {
  if (OTHER_SCHEME.test(value)) return 'malformed';
  const pair = unwrap(value, settings);
  const colon = pair.rest.indexOf(':');
  const password = pair.rest.slice(colon + 1);
  if (colon < 0 || password === '' || /[\0\r\n]/.test(password)) return 'malformed';
  const login = resolve({ prefix: pair.prefix, rest: pair.rest.slice(0, colon) }, settings);
  return typeof login === 'string' ? login : { ...login, password };
}

function unwrap(value: string, { profiles }: ServerSettings): Prefixed {
  const outer = splitPrefix(value, HOST_PREFIX) ?? splitName(value);
  // Base64 has slashes of its own, so what stands before one is a prefix for certain only if declared.
  const whole = profiles.has(outer.prefix ?? '') ? undefined : decodePair(value);
  if (whole !== undefined) return splitPair(whole);
  const inner = decodePair(outer.rest);
  return inner === undefined ? splitPair(value) : { prefix: outer.prefix, rest: inner };
}

function splitPair(pair: string): Prefixed {
  const hosted = splitPrefix(pair, HOST_PREFIX);
  return hosted?.rest.includes(':') ? hosted : splitName(pair);
}

function splitName(text: string): Prefixed {
  return splitPrefix(text, NAME_PREFIX) ?? { prefix: undefined, rest: text };
}

function splitPrefix(text: string, pattern: RegExp): Prefixed | undefined {
  const prefix = pattern.exec(text)?.[1];
  return prefix === undefined
    ? undefined
    : { prefix: prefix.toLowerCase(), rest: text.slice(prefix.length + 1) };
}

/** The `login:password` inside base64. RFC 7617 §2 leaves the charset open; a `Basic` header may be Latin-1. */
function decodePair(text: string): string | undefined {
  const [, scheme, base64] = /^(basic +)?([\w+/-]+={0,2})$/i.exec(text) ?? [];
  if (base64 === undefined) return undefined;
  const bytes = Buffer.from(base64, 'base64');
  if (!bytes.includes(':') || (scheme === undefined && !isUtf8(bytes))) return undefined;
  // `echo login:password | base64` encodes a line break too.
  return decodeHeaderBytes(bytes).replace(/\r?\n$/, '');
}

/** curl sends a header as UTF-8, and `fetch` as Latin-1. */
export function decodeHeaderBytes(bytes: Buffer): string {
  return bytes.toString(isUtf8(bytes) ? 'utf8' : 'latin1');
}

function resolve({ prefix, rest }: Prefixed, settings: ServerSettings): Login | CredentialRefusal {
  const login = rest.trim();
  if (login === '' || /\p{Cc}/u.test(login)) return 'malformed';
  // An unknown prefix is never taken for part of the login: the password would go to the wrong server.
  const profile = prefix?.includes(':')
    ? arbitraryProfile(prefix, settings)
    : (settings.profiles.get(prefix ?? settings.defaultServer ?? '') ?? 'unknown-profile');
  return typeof profile === 'string' ? profile : { profile, login };
}

function arbitraryProfile(hostAndPort: string, settings: ServerSettings): Profile | CredentialRefusal {
  if (!settings.allowArbitraryHosts) return 'host-not-allowed';
  try {
    return buildProfile(hostAndPort, { imap: hostAndPort });
  } catch (error) {
    if (error instanceof ConfigurationError) return 'malformed';
    throw error;
  }
}
