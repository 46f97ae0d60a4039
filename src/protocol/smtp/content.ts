// A message as it travels after DATA (RFC 5321 §4.5.2).
import { UnsendableError } from './errors.js';

const EIGHT_BIT = /[\x80-\xff]/;
const BLIND_COPY = /^(?:resent-)?bcc[ \t]*:/i;

export interface Content {
  /** Dot-stuffed, and ending with the line that holds the final dot. */
  readonly bytes: Buffer;
  /** As RFC 1870 §5 counts it: without the added dots. */
  readonly size: number;
  readonly eightBit: boolean;
  readonly eightBitHeader: boolean;
}

/**
 * Every line end becomes CRLF before dots are doubled, so that no server, whatever it takes for a line end,
 * can find the end of the data early and read the rest as commands.
 */
export function encodeContent(message: Buffer): Content {
  if (message.length === 0) throw new UnsendableError('content', 'it is empty');
  if (message.includes(0)) throw new UnsendableError('content', 'it holds a NUL byte');
  const source = message.toString('latin1');
  const blankLine = /(?<=^|\n)\r?\n/.exec(source)?.index ?? source.length;
  const header = withoutBlindCopies(source.slice(0, blankLine));
  // Made into a line end, it would start a header field that the caller has not seen.
  if (/\r(?!\n)/.test(header))
    throw new UnsendableError('content', 'its header holds a CR with no LF after it');

  const lines = `${header}${source.slice(blankLine)}`.replace(/\r(?!\n)|(?<!\r)\n/g, '\r\n');
  const text = lines.endsWith('\n') ? lines : `${lines}\r\n`;
  const stuffed = `${text.startsWith('.') ? '.' : ''}${text.replaceAll('\n.', '\n..')}`;
  return {
    bytes: Buffer.from(`${stuffed}.\r\n`, 'latin1'),
    size: text.length,
    eightBit: EIGHT_BIT.test(text),
    eightBitHeader: EIGHT_BIT.test(header),
  };
}

/** Blind recipients belong in the envelope alone (RFC 5321 §7.2), and not every server removes the field. */
function withoutBlindCopies(header: string): string {
  const fields = header.split(/(?<=\n)(?![ \t])/);
  return fields.filter((field) => !BLIND_COPY.test(field)).join('');
}
