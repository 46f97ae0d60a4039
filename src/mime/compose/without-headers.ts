import { asBuffer } from '../bytes.js';
import { scanHeaderBlock } from '../header-block.js';

/** A message without the top-level fields whose lower-case name passes `test`. Every other byte stays. */
export function withoutHeaders(raw: Uint8Array, test: (name: string) => boolean): Buffer {
  const bytes = asBuffer(raw);
  const kept: Buffer[] = [];
  let position = 0;
  for (const { name, start, end } of scanHeaderBlock(bytes).spans) {
    if (!test(name)) continue;
    kept.push(bytes.subarray(position, start));
    position = end;
  }
  return Buffer.concat([...kept, bytes.subarray(position)]);
}
