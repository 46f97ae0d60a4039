import { randomUUID } from 'node:crypto';
import { assertOneLine, ComposeError } from './error.js';
import { field } from './fields.js';
import { canonicalDomain } from './recipients.js';

/** Visible ASCII that fits on one line (RFC 5322 §2.1.1): an id cannot be folded or encoded. */
const MESSAGE_ID = /^<[!-;=?-~]{1,980}>$/;

/** A new id in angle brackets, which tells nothing about this machine or the time. */
export function createMessageId(domain: string): string {
  return `<${randomUUID()}@${canonicalDomain(domain, 'messageId')}>`;
}

function bracketed(property: string, id: string): string {
  assertOneLine(property, id);
  return id.startsWith('<') ? id : `<${id}>`;
}

export function messageIdField(messageId: string): string {
  const id = bracketed('messageId', messageId);
  if (!MESSAGE_ID.test(id)) throw new ComposeError('messageId', 'malformed');
  return field('Message-ID', [id]);
}

/** Other people's ids. One that cannot be written is left out, so that their mail can still be answered. */
export function referenceField(name: string, property: string, ids: readonly string[]): string {
  const writable = ids.map((id) => bracketed(property, id)).filter((id) => MESSAGE_ID.test(id));
  return writable.length > 0 ? field(name, writable) : '';
}

/** RFC 5322 §3.3, in the local time of an IANA zone. */
export function dateField(date: Date, timeZone: string | undefined): string {
  const year = date.getUTCFullYear();
  if (!(year >= 1900 && year < 9999)) throw new ComposeError('date', 'malformed');
  const [, sign = '+', hours = '00', minutes = '00'] =
    /([+-])(\d\d):(\d\d)/.exec(zoneName(date, timeZone)) ?? [];
  const offset = (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
  const local = new Date(date.getTime() + offset * 60_000).toUTCString();
  return field('Date', [local.replace('GMT', sign + hours + minutes)]);
}

function zoneName(date: Date, timeZone: string | undefined): string {
  if (timeZone === undefined) return 'GMT';
  try {
    return new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' }).format(date);
  } catch {
    throw new ComposeError('timeZone', 'malformed');
  }
}
