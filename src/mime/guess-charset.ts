import { createRequire } from 'node:module';
import type chardet from 'chardet';
import { decodeAs, resolveCharset } from './codec.js';

const require = createRequire(import.meta.url);

const SAMPLE_BYTES = 4096;
/** Statistics mean little on fewer 8-bit bytes than this. */
const ENOUGH_TO_COUNT = 48;

/** The words that hold 8-bit bytes: markup and English around them only mislead a detector. */
function sampleOf(bytes: Buffer): Buffer {
  const first = bytes.findIndex((byte) => byte > 0x7f);
  const start = Math.max(0, first - 32);
  const words = bytes.toString('latin1', start, start + 8 * SAMPLE_BYTES).split(/[ \t\r\n<>]+/);
  const sample = words.filter((word) => /[\x80-\xff]/.test(word)).join(' ');
  return Buffer.from(sample.slice(0, SAMPLE_BYTES), 'latin1');
}

function count(text: string, pattern: RegExp): number {
  return text.match(pattern)?.join('').length ?? 0;
}

/** Latin scripts scatter accented letters among ASCII ones; every other script fills whole words. */
export function isNonLatin(bytes: Buffer): boolean {
  const sample = sampleOf(bytes).toString('latin1');
  const inRuns = count(sample, /[\x80-\xff]{3,}/g);
  // A repeated byte is a rule or padding, not a word.
  const isVaried = new Set(sample.match(/[\x80-\xff]/g)).size >= 3;
  return isVaried && inRuns * 2 > count(sample, /[\x80-\xffa-z]/gi);
}

/** How much `text` reads like Russian: its commonest letters count for it, capitals inside words against. */
function russianScore(text: string): number {
  return count(text, /[оеаинтсрвл]/gi) + count(text, /[а-я]/g) / 4 - count(text, /[а-я][А-Я]/g);
}

/** KOI8-R and Windows-1251 put letters on the same bytes, so only the language tells them apart. */
function likelierCyrillic(sample: Buffer): string {
  const score = (charset: string): number => russianScore(decodeAs(sample, charset, false));
  return score('koi8-r') > score('windows-1251') ? 'koi8-r' : 'windows-1251';
}

/** Corrects KOI8-R labelled as Windows-1251 and the reverse, which show as text in inverted case. */
export function checkCyrillic(bytes: Buffer, labelled: string): string {
  const sample = sampleOf(bytes);
  const text = decodeAs(sample, labelled, false);
  const isInverted = count(text, /[а-я][А-Я]{2}/g) > count(text, /[А-Яа-я][а-я]{2}/g);
  return isInverted ? likelierCyrillic(sample) : labelled;
}

function detect(
  sample: Buffer,
  accept: (charset: string, confidence: number) => boolean,
): string | undefined {
  for (const { name, confidence } of (require('chardet') as typeof chardet).analyse(sample)) {
    const charset = resolveCharset(name);
    if (charset === undefined || /^(utf|iso-2022)/.test(charset) || !accept(charset, confidence)) continue;
    if (!decodeAs(sample, charset, true).includes('\ufffd')) return charset;
  }
  return undefined;
}

/** The likeliest charset of 8-bit text that is not UTF-8 and has no usable label. */
export function guessCharset(bytes: Buffer): string {
  const sample = sampleOf(bytes);
  const text = sample.toString('latin1');
  const eightBit = count(text, /[\x80-\xff]/g);
  const detected = eightBit >= ENOUGH_TO_COUNT ? detect(sample, (_, sure) => sure >= 25) : undefined;
  if (detected !== undefined) return detected;
  if (!isNonLatin(sample)) return 'windows-1252';
  // Letters, ё and Ё in both charsets, and the usual quotation marks, dashes and №.
  const cyrillic = count(text, /[\xc0-\xff\xa3\xb3\xa8\xb8\xab\xbb\x96\x97\xb9]/g);
  if (cyrillic >= eightBit * 0.95) return likelierCyrillic(sample);
  return detect(sample, (charset) => !/^(windows|iso)/.test(charset)) ?? 'windows-1252';
}
