import { domainToASCII } from 'node:url';
import { addressTokens, type Token } from '../address-tokens.js';
import { unquote } from '../lexical.js';
import type { Address } from '../types.js';
import { assertOneLine, ComposeError } from './error.js';

/** RFC 5321 §4.5.3.1.3, less the angle brackets. */
const MAX_ADDRESS_BYTES = 254;
/** `atext` of RFC 5322 §3.2.3, and the letters and digits among what RFC 6532 §3.2 adds. */
const ATOM = /^[\p{L}\p{M}\p{N}#$&'*+/=?^_`{|}~-]+$/u;
const INVISIBLE = /[\p{Cf}\p{Default_Ignorable_Code_Point}]/u;
const LABEL = /^(?!-)[a-z\d-]{1,63}(?<!-)$/;

/**
 * The one spelling of an address that is checked, written and sent: its domain in lower-case ASCII. Forms that
 * can lead somewhere else than they seem to are refused, though legal: quoted local parts, `%` and `!` routes,
 * and IP addresses.
 */
export function canonicalAddress(address: string, field = 'address'): string {
  assertOneLine(field, address);
  if (INVISIBLE.test(address)) throw new ComposeError(field, 'control-character');
  if (Buffer.byteLength(address) > MAX_ADDRESS_BYTES) throw new ComposeError(field, 'too-long');
  if (address.includes('=?')) throw new ComposeError(field, 'encoded-word');
  const [local = '', domain = '', ...more] = address.split('@');
  if (more.length > 0 || /["%!]/.test(local)) throw new ComposeError(field, 'ambiguous');
  if (!local.split('.').every((atom) => ATOM.test(atom))) throw new ComposeError(field, 'malformed');
  const canonical = `${local}@${canonicalDomain(domain, field)}`;
  if (Buffer.byteLength(canonical) > MAX_ADDRESS_BYTES) throw new ComposeError(field, 'too-long');
  return canonical;
}

export function canonicalDomain(domain: string, field: string): string {
  // domainToASCII reads a URL's host, so it would undo `%2e` and stop at a slash.
  const ascii = /^[\p{L}\p{M}\p{N}.-]+$/u.test(domain) ? domainToASCII(domain) : '';
  const isName = ascii.split('.').every((label) => LABEL.test(label)) && !/(^|\.)\d+$/.test(ascii);
  if (!isName) throw new ComposeError(field, 'malformed');
  return ascii;
}

/**
 * Reads `a@example.org` or `Name <a@example.org>`, or several with commas or semicolons between them, and gives
 * canonical addresses. Unlike `parseAddresses`, it never guesses: mail will go where this says.
 */
export function parseRecipients(text: string, field = 'to'): Address[] {
  assertOneLine(field, text);
  const mailboxes: Token[][] = [[]];
  for (const token of addressTokens(text)) {
    if (token.text === ',' || token.text === ';') mailboxes.push([]);
    else mailboxes.at(-1)?.push(token);
  }
  return mailboxes.filter((tokens) => tokens.length > 0).map((tokens) => readMailbox(tokens, field));
}

function readMailbox(tokens: Token[], field: string): Address {
  const angle = tokens.find(({ kind }) => kind === 'angle');
  if (angle === undefined) return { name: '', address: canonicalAddress(spell(tokens, false), field) };
  const words = tokens.slice(0, -1);
  const hasStrayMark = words.some(
    ({ kind, text }) => kind === 'mark' || (kind === 'atom' && /["()>\\]/.test(text)),
  );
  if (angle !== tokens.at(-1) || hasStrayMark) throw new ComposeError(field, 'ambiguous');
  if (!angle.text.endsWith('>')) throw new ComposeError(field, 'malformed');
  const written = angle.text.slice(1, -1).trim();
  const name = spell(words, true);
  // In `boss@example.org <other@example.net>`, which one was meant?
  const namesAnother = /\S@\S/.test(name.toLowerCase().replace(written.toLowerCase(), ' '));
  const address = canonicalAddress(written, field);
  if (namesAnother) throw new ComposeError(field, 'ambiguous');
  return { name, address };
}

function spell(tokens: Token[], unquotes: boolean): string {
  const pieces = tokens.map(({ kind, text, followsSpace }) => {
    return (followsSpace ? ' ' : '') + (unquotes && kind === 'quoted' ? unquote(text) : text);
  });
  return pieces.join('').trim();
}
