import { asBuffer } from './bytes.js';
import type { TransferDecoder } from './types.js';

/** A length character and up to 63 bytes. No lower case occurs in it, which rules out `begin` and prose. */
const DATA_LINE = /^[!-_][ -`]{0,86}$/;

/** The historical format of POSIX `uuencode`, which old mailers name as a transfer encoding. */
export function createUudecoder(): TransferDecoder {
  let pending = '';
  let hasEnded = false;
  const decodeLines = (text: string): Buffer => {
    const decoded: Buffer[] = [];
    for (const line of text.split(/\r?\n/)) {
      hasEnded ||= line.trimEnd() === 'end';
      if (!hasEnded && DATA_LINE.test(line)) decoded.push(decodeLine(line));
    }
    return Buffer.concat(decoded);
  };
  return {
    update(chunk) {
      const text = asBuffer(chunk).toString('latin1');
      const whole = text.lastIndexOf('\n') + 1;
      const lines = whole > 0 ? pending + text.slice(0, whole) : '';
      pending = whole > 0 ? text.slice(whole) : pending + text;
      return decodeLines(lines);
    },
    end: () => decodeLines(`${pending}\n`),
  };
}

function decodeLine(line: string): Buffer {
  // Transport strips trailing spaces, which stand for zero.
  const sixBits = (index: number): number => (index < line.length ? (line.charCodeAt(index) - 32) & 63 : 0);
  const decoded = Buffer.alloc(sixBits(0));
  for (let index = 0; index < decoded.length; index++) {
    const place = index % 3;
    const first = 1 + Math.floor(index / 3) * 4 + place;
    decoded[index] = (sixBits(first) << (2 + 2 * place)) | (sixBits(first + 1) >> (4 - 2 * place));
  }
  return decoded;
}
