import { asBuffer } from './bytes.js';
import type { TransferDecoder } from './types.js';

/** RFC 2045 §6.8. Padding in mid-stream starts afresh: some mailers encode each line or block by itself. */
export function createBase64Decoder(): TransferDecoder {
  let pending = '';
  return {
    update(chunk) {
      const symbols = asBuffer(chunk)
        .toString('latin1')
        .replace(/[^A-Za-z\d+/=]+/g, '');
      const blocks = (pending + symbols).split(/=+/);
      const open = blocks.pop() ?? '';
      const whole = open.length - (open.length % 4);
      pending = open.slice(whole);
      blocks.push(open.slice(0, whole));
      const decoded = Buffer.alloc(blocks.reduce((sum, block) => sum + Math.floor(block.length * 0.75), 0));
      let length = 0;
      for (const block of blocks) length += decoded.write(block, length, 'base64');
      return decoded;
    },
    end: () => Buffer.from(pending, 'base64'),
  };
}
