// Gives meaning to an ENVELOPE (RFC 9051 §7.5.2).
import { parseDate } from '../../mime/date.js';
import { parseMessageIds } from '../../mime/message-id.js';
import type { Address, Envelope } from '../../mime/types.js';
import { decodeWords, unfold } from '../../mime/words.js';
import type { Value } from './cursor.js';
import { asString, isPrintable } from './values.js';

/** What Dovecot, Cyrus and UW IMAP put in place of the half of an address that the sender left out. */
const PLACEHOLDERS = new Set([
  'MISSING_MAILBOX',
  'MISSING_DOMAIN',
  'INVALID_ADDRESS',
  'SYNTAX_ERROR',
  'unknown-user',
  'unspecified-domain',
  'MISSING_MAILBOX_TERMINATOR',
  '.MISSING-HOST-NAME.',
  '.SYNTAX-ERROR.',
]);

/** Undefined if the fields are not in their places, as happens when a server does not escape a quote. */
export function readEnvelope(value: Value): Envelope | undefined {
  if (!Array.isArray(value)) return undefined;
  const [wrapped] = value;
  const fields = value.length === 1 && Array.isArray(wrapped) ? wrapped : value;
  // Gmail and SmarterMail leave out the last one or two.
  if (fields.length < 8 || fields.length > 10 || !fields.every(isInPlace)) return undefined;
  const [date, subject, from, , replyTo, to, cc, bcc, inReplyTo, messageId] = fields;
  return {
    date: date ? parseDate(headerText(date)) : undefined,
    subject: decodedText(subject),
    from: readAddresses(from),
    replyTo: readAddresses(replyTo),
    to: readAddresses(to),
    cc: readAddresses(cc),
    bcc: readAddresses(bcc),
    messageId: readMessageIds(messageId)[0],
    inReplyTo: readMessageIds(inReplyTo),
  };
}

export function readMessageIds(value: Value): string[] {
  return value ? parseMessageIds(headerText(value)) : [];
}

function isInPlace(field: Value, index: number): boolean {
  const holdsAddresses = index >= 2 && index <= 7;
  return !field || Array.isArray(field) === holdsAddresses;
}

function readAddresses(value: Value): Address[] {
  if (!Array.isArray(value)) return [];
  const entries = value.filter((entry) => Array.isArray(entry));
  // No host starts a group, and no mailbox either ends it. With no end to come, it is an address without a domain.
  const lastGroupEnd = entries.findLastIndex(
    ([, , mailbox, host]) => mailbox === undefined && host === undefined,
  );
  const addresses: Address[] = [];
  entries.forEach(([name, , mailbox, host], index) => {
    if (name === undefined && host === undefined && index <= lastGroupEnd) return;
    const address = readAddress(name, mailbox, host);
    if (address.name !== '' || address.address !== '') addresses.push(address);
  });
  return addresses;
}

/** Encoded words count only in the name, or a sender could make one address read as another. */
function readAddress(name: Value, mailbox: Value, host: Value): Address {
  const local = addressHalf(mailbox);
  const domain = addressHalf(host);
  if (domain !== '') return { name: decodedText(name), address: `${quoteLocalPart(local)}@${domain}` };
  // Gmail has swapped name and mailbox.
  const swapped =
    host === undefined && !local.includes('@') && /^<?([^\s<>@]+@[^\s<>@]+)>?$/.exec(headerText(name));
  return swapped
    ? { name: decodedText(mailbox), address: swapped[1] ?? '' }
    : { name: decodedText(name), address: local };
}

function addressHalf(value: Value): string {
  const text = headerText(value);
  return PLACEHOLDERS.has(text) ? '' : text;
}

/** Most servers take the quotes off, without which `"a@b"@c` would read as an address at b. */
function quoteLocalPart(local: string): string {
  const needsQuotes = /[\s"(),:;<>@[\\\]]/.test(local) && !/^"(?:[^"\\]|\\.)*"$/.test(local);
  return needsQuotes ? `"${local.replace(/["\\]/g, '\\$&')}"` : local;
}

/** A header's value on one line, with raw 8-bit text decoded and encoded words left alone. */
function headerText(value: Value): string {
  const bytes = asString(value) ?? '';
  return isPrintable(bytes) ? bytes : unfold(Buffer.from(bytes, 'latin1'));
}

function decodedText(value: Value): string {
  return decodeWords(headerText(value)).trim();
}
