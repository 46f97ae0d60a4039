import { isAscii } from 'node:buffer';
import { asBuffer, unescapeHex } from './bytes.js';
import { decodeText } from './charset.js';

/** RFC 2047 §2, except that the text may hold blanks and a few `?`, and that a word may touch its neighbours. */
export const ENCODED_WORD = /=\?([^?\s]{0,64})\?([bq])\?([^?]*(?:(?<!=)\?(?!=)[^?]*){0,8})\?=/gi;

/** Neighbouring encoded words in one charset. They are decoded together, since senders split characters. */
interface Run {
  readonly charset: string;
  readonly words: { readonly isBase64: boolean; readonly text: string }[];
}

/** Unfolds a header's value and decodes its raw 8-bit text and its encoded words. */
export function decodeHeaderText(bytes: Uint8Array): string {
  return decodeWords(unfold(bytes)).trim();
}

/** A header's value on one line (RFC 5322 §2.2.3), with raw 8-bit text decoded and encoded words left alone. */
export function unfold(bytes: Uint8Array): string {
  const buffer = asBuffer(bytes);
  const isPlain = isAscii(buffer) && !buffer.includes(0x1b);
  const text = isPlain ? buffer.toString('latin1') : decodeText(buffer, undefined);
  return text.replace(/\r?\n[ \t]?|\r/g, ' ');
}

export function decodeWords(text: string): string {
  if (!text.includes('=?')) return text;
  let decoded = '';
  let position = 0;
  let run: Run | undefined;
  for (const match of text.matchAll(ENCODED_WORD)) {
    const [word, label = '', encoding = '', payload = ''] = match;
    const charset = label.toLowerCase();
    const gap = text.slice(position, match.index);
    // RFC 2047 §6.2: blanks between two encoded words are not part of the text.
    const follows = run !== undefined && !/[^ \t]/.test(gap);
    if (!follows || run?.charset !== charset) {
      decoded += decodeRun(run) + (follows ? '' : gap);
      run = { charset, words: [] };
    }
    run.words.push({ isBase64: encoding.toLowerCase() === 'b', text: payload });
    position = match.index + word.length;
  }
  return decoded + decodeRun(run) + text.slice(position);
}

function decodeRun(run: Run | undefined): string {
  if (run === undefined) return '';
  const pieces = joinSplitGroups(run.words).map(({ isBase64, text }) =>
    isBase64 ? Buffer.from(text, 'base64').toString('latin1') : decodeQ(text),
  );
  const decode = (bytes: string): string => decodeText(Buffer.from(bytes, 'latin1'), run.charset);
  // Each word in these has its own byte order mark or shift state.
  if (/utf-?(7|16|32)/.test(run.charset)) return pieces.map(decode).join('');
  // A switch to ASCII straight before another switch is an error to an ISO-2022-JP decoder.
  return decode(pieces.join('').replaceAll('\x1b(B\x1b', '\x1b').replaceAll('\x1b(J\x1b', '\x1b'));
}

/** Some senders encode the whole text and then cut it into words, even inside a base64 group or an `=XX`. */
function joinSplitGroups(words: Run['words']): Run['words'] {
  const isBase64 = words[0]?.isBase64 ?? false;
  if (words.length === 1 || words.some((word) => word.isBase64 !== isBase64)) return words;
  const text = words.map((word) => word.text).join('');
  const isCutUp = !isBase64 || (!/=[^=]/.test(text) && !words.every((word) => standsAlone(word.text)));
  return isCutUp ? [{ isBase64, text }] : words;
}

/** Base64 that merely lacks its padding has no bits left over. */
function standsAlone(base64: string): boolean {
  return Buffer.from(base64, 'base64').toString('base64').startsWith(base64);
}

function decodeQ(text: string): string {
  return unescapeHex(Buffer.from(text).toString('latin1').replaceAll('_', ' '), '=');
}
