import { asBuffer, CR, isBlank, LF } from './bytes.js';
import type { TransferDecoder } from './types.js';

const EQUALS = 0x3d;

/** RFC 2045 §6.7. An `=` that starts neither an escape nor a soft line break stands for itself. */
export function createQuotedPrintableDecoder(): TransferDecoder {
  let pending: Buffer[] = [];
  return {
    update(chunk) {
      // Blanks settle nothing, and a long run of them must not be scanned again for each chunk.
      if (chunk.every(isBlank)) {
        pending.push(Buffer.from(chunk));
        return Buffer.alloc(0);
      }
      const bytes = pending.length > 0 ? Buffer.concat([...pending, chunk]) : asBuffer(chunk);
      const settled = settledLength(bytes);
      pending = settled < bytes.length ? [Buffer.from(bytes.subarray(settled))] : [];
      return decode(bytes.subarray(0, settled), false);
    },
    end: () => decode(Buffer.concat(pending), true),
  };
}

/** How many bytes mean the same whatever follows: all but half an escape, or what may be the end of a line. */
function settledLength(bytes: Buffer): number {
  let end = bytes.length;
  if (bytes[end - 2] === EQUALS && hexValue(bytes[end - 1]) !== -1) return end - 2;
  if (bytes[end - 1] === CR) end--;
  while (isBlank(bytes[end - 1])) end--;
  return bytes[end - 1] === EQUALS ? end - 1 : end;
}

function hexValue(byte = 0): number {
  if (byte >= 0x30 && byte <= 0x39) return byte - 0x30;
  const lower = byte | 0x20;
  return lower >= 0x61 && lower <= 0x66 ? lower - 0x57 : -1;
}

function decode(bytes: Buffer, isLast: boolean): Buffer {
  const decoded = Buffer.alloc(bytes.length);
  let length = 0;
  for (let index = 0; index < bytes.length;) {
    const byte = bytes[index] ?? 0;
    if (byte !== EQUALS && !isBlank(byte)) {
      decoded[length++] = byte;
      index++;
      continue;
    }
    const high = byte === EQUALS ? hexValue(bytes[index + 1]) : -1;
    const low = high === -1 ? -1 : hexValue(bytes[index + 2]);
    if (low !== -1) {
      decoded[length++] = high * 16 + low;
      index += 3;
      continue;
    }
    let end = index + 1;
    while (isBlank(bytes[end])) end++;
    const lineBreak = bytes[end] === CR && bytes[end + 1] === LF ? 2 : Number(bytes[end] === LF);
    // Blanks that end a line were added in transport, and an `=` there takes the line break with it.
    if (lineBreak > 0 || (isLast && end === bytes.length)) index = byte === EQUALS ? end + lineBreak : end;
    else while (index < end) decoded[length++] = bytes[index++] ?? 0;
  }
  return decoded.subarray(0, length);
}
