import { isAscii } from 'node:buffer';
import { hexByte } from './fields.js';

/** RFC 2045 §6.7 and §6.8. */
const LINE_LENGTH = 76;
/** RFC 5322 §2.1.1. */
const LONGEST_LINE = 998;

export interface Encoded {
  readonly encoding: '7bit' | 'quoted-printable' | 'base64';
  /** Empty, or whole lines that end in CRLF. */
  readonly content: Buffer;
}

/** RFC 2045 §2.7: short lines of ASCII without NUL, each ended by CRLF. */
export function isSevenBit(bytes: Buffer): boolean {
  if (!isAscii(bytes) || bytes.includes(0)) return false;
  const lines = bytes.toString('latin1').split('\r\n');
  return lines.at(-1) === '' && lines.every((line) => line.length <= LONGEST_LINE && !/[\r\n]/.test(line));
}

/** Text as UTF-8 with CRLF line ends: unencoded if it can be, and otherwise in the shorter encoding. */
export function encodeText(text: string): Encoded {
  const bytes = Buffer.from(text.replace(/\r\n?|\n/g, '\r\n'));
  // Transport may strip the blanks that end a line, as in the signature separator.
  if (isSevenBit(bytes) && !/[ \t][\r\n]/.test(text)) return { encoding: '7bit', content: bytes };
  const eightBit = bytes.reduce((sum, byte) => sum + (byte >> 7), 0);
  return eightBit * 6 > bytes.length ? encodeBase64(bytes) : encodeQuotedPrintable(bytes);
}

export function encodeBase64(bytes: Buffer): Encoded {
  const symbols = Buffer.from(bytes.toString('base64'), 'latin1');
  const content = Buffer.alloc(symbols.length + 2 * Math.ceil(symbols.length / LINE_LENGTH));
  for (let read = 0, written = 0; read < symbols.length; read += LINE_LENGTH) {
    written += symbols.copy(content, written, read, read + LINE_LENGTH);
    written += content.write('\r\n', written, 'latin1');
  }
  return { encoding: 'base64', content };
}

function encodeQuotedPrintable(bytes: Buffer): Encoded {
  const lines = bytes.toString('latin1').split('\r\n').map(encodeLine);
  // A soft break ends the last line without adding a line break to the text.
  const text = lines.join('\r\n') + (lines.at(-1) === '' ? '' : '=\r\n');
  return { encoding: 'quoted-printable', content: Buffer.from(text, 'latin1') };
}

function encodeLine(line: string): string {
  const escaped = line.replace(/[^\t -<>-~]|[\t ]$/g, (byte) => `=${hexByte(byte.charCodeAt(0))}`);
  const pieces: string[] = [];
  for (let start = 0; start < escaped.length;) {
    let end = start + LINE_LENGTH - 1;
    if (escaped[end - 1] === '=') end -= 1;
    else if (escaped[end - 2] === '=') end -= 2;
    pieces.push(escaped.slice(start, end));
    start = end;
  }
  return pieces.join('=\r\n');
}
