import { asBuffer } from './bytes.js';
import { type DecodeOptions, decodeText } from './charset.js';
import { resolveCharset } from './codec.js';
import { unflow } from './flowed.js';
import { decodeTransfer } from './transfer.js';
import type { Part } from './types.js';

/** Browsers look in the first 1,024 bytes; mail often has a long comment or style sheet first. */
const META_SEARCH_BYTES = 8192;

/** A part's content as text with LF line ends. HTML stays markup. */
export function decodePartText(
  part: Pick<Part, 'type' | 'parameters' | 'encoding'>,
  encoded: Uint8Array,
  options: DecodeOptions = {},
): string {
  const isMislabelled = part.encoding === 'base64' && looksUnencoded(asBuffer(encoded));
  const bytes = decodeTransfer(encoded, isMislabelled ? '8bit' : part.encoding, options);
  const declared = part.parameters.get('charset');
  const usesMeta = part.type === 'text/html' && resolveCharset(declared) === undefined;
  const decoded = decodeText(bytes, usesMeta ? metaCharset(bytes) : declared, options);
  const text = (options.cut && decoded.endsWith('\r') ? decoded.slice(0, -1) : decoded).replace(
    /\r\n?/g,
    '\n',
  );
  const says = (name: string, value: string): boolean => part.parameters.get(name)?.toLowerCase() === value;
  return part.type === 'text/plain' && says('format', 'flowed') ? unflow(text, says('delsp', 'yes')) : text;
}

/** Gateways decode a part and leave its label. Base64 begins with neither a tag nor words of uneven length. */
function looksUnencoded(bytes: Buffer): boolean {
  const [line = ''] = bytes.toString('latin1', 0, 256).trimStart().split('\n', 1);
  const unevenWords = line
    .trimEnd()
    .split(' ')
    .filter(({ length }) => length % 4 !== 0);
  return line.startsWith('<') || unevenWords.length >= 3;
}

function metaCharset(html: Buffer): string | undefined {
  const head = html.toString('latin1', 0, META_SEARCH_BYTES);
  const label = /<meta\s[^<>]{0,200}?charset ?= ?["']?([\w.:-]+)/i.exec(head)?.[1];
  // A tag that could be read as ASCII is not in UTF-16, whatever it says.
  return label !== undefined && /^(utf-?16|unicode$)/i.test(label) ? undefined : label;
}
