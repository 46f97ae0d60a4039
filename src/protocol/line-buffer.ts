import { LimitError } from './errors.js';

const LF = 0x0a;
const CR = 0x0d;

/** Bytes that have arrived and are not yet read. However they were cut up, reading them takes linear time. */
export class LineBuffer {
  #bytes = Buffer.alloc(0);
  #start = 0;
  #end = 0;
  /** How many of the unread bytes are known to hold no LF. */
  #searched = 0;

  get length(): number {
    return this.#end - this.#start;
  }

  push(chunk: Buffer): void {
    if (this.#end + chunk.length > this.#bytes.length) {
      const larger = Buffer.allocUnsafe(2 * (this.length + chunk.length));
      this.#end = this.#bytes.copy(larger, 0, this.#start, this.#end);
      this.#start = 0;
      this.#bytes = larger;
    }
    this.#end += chunk.copy(this.#bytes, this.#end);
  }

  /** The next whole line without its CRLF or LF. `limit` counts the bytes before the LF. */
  line(limit: number): Buffer | undefined {
    const index = this.#bytes.subarray(this.#start, this.#end).indexOf(LF, this.#searched);
    this.#searched = index < 0 ? this.length : index;
    if (this.#searched > limit) throw new LimitError('The length of a line', limit);
    if (index < 0) return undefined;
    const line = this.take(index + 1);
    return line?.subarray(0, line[index - 1] === CR ? index - 1 : index);
  }

  /** The next `count` bytes, once all of them have arrived. */
  take(count: number): Buffer | undefined {
    if (this.length < count) return undefined;
    this.#start += count;
    this.#searched = 0;
    return this.#bytes.subarray(this.#start - count, this.#start);
  }
}
