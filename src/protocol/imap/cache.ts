/** More would be values that do not repeat. */
const CAPACITY = 256;

/**
 * Hands out one copy of a value that recurs in a listing, such as a set of flags. That spares
 * decoding it again and, above all, collecting the garbage around thousands of copies.
 */
export class Cache<T> {
  readonly #values = new Map<string, T>();

  get(key: string, make: () => T): T {
    let value = this.#values.get(key);
    if (value === undefined) {
      if (this.#values.size >= CAPACITY) this.#values.clear();
      this.#values.set(key, (value = make()));
    }
    return value;
  }
}
