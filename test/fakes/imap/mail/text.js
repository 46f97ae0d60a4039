import iconv from 'iconv-lite';
import { fromUtf8 } from '../wire.js';

const ENCODED_WORD = /=\?([^?*\s]+)[^?\s]*\?([bq])\?([^?\s]*)\?=(?:[ \t]+(?==\?))?/gi;

function decodeCharset(bytes, charset = 'utf-8') {
  if (/^iso-2022-jp$/i.test(charset)) return new TextDecoder(charset).decode(bytes);
  return iconv.decode(bytes, iconv.encodingExists(charset) && !/ascii/i.test(charset) ? charset : 'utf-8');
}

function decodeQuotedPrintable(bytes) {
  const unescape = (_, hex) => (hex ? String.fromCharCode(parseInt(hex, 16)) : '');
  return Buffer.from(bytes.replace(/=(?:([0-9a-f]{2})|[ \t]*\r\n)/gi, unescape), 'latin1');
}

/** A header's value with its encoded words (RFC 2047) decoded. */
export function decodeHeader(bytes) {
  return fromUtf8(bytes).replace(ENCODED_WORD, (_, charset, encoding, text) => {
    const decoded = /b/i.test(encoding)
      ? Buffer.from(text, 'base64')
      : decodeQuotedPrintable(text.replaceAll('_', ' '));
    return decodeCharset(decoded, charset);
  });
}

/** The decoded header of a part and of every part inside it. */
export function searchableHeaders(part) {
  const own = part.fields.map(({ name, value }) => `${name}: ${decodeHeader(value)}`);
  return [...own, ...(part.message ? [part.message] : part.children).map(searchableHeaders)].join('\n');
}

/** The decoded text of every textual part. Like Dovecot, the fake does not look inside other attachments. */
export function searchableBody(part) {
  if (part.message) return searchableBody(part.message);
  if (part.is('multipart')) return part.children.map(searchableBody).join('\n');
  if (!part.is('text') && !part.is('message')) return '';
  return decodeCharset(decodeBody(part), part.parameter('charset'));
}

function decodeBody({ body, encoding }) {
  if (/^quoted-printable$/i.test(encoding)) return decodeQuotedPrintable(body);
  return Buffer.from(body, /^base64$/i.test(encoding) ? 'base64' : 'latin1');
}
