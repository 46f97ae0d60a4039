/** A body up to this size is not counted, so that uploads cannot crowd out ordinary calls. */
export const ORDINARY_BYTES = 64 * 1024;

export interface Share {
  /** Whether the body may now have this size. */
  growTo(bytes: number): boolean;
  release(): void;
}

/** Caps the memory of all bodies together. It counts bytes that have arrived: announcing some costs nothing. */
export class BodyBudget {
  #free: number;

  constructor(bytes: number) {
    this.#free = bytes;
  }

  share(): Share {
    let held = 0;
    const hold = (bytes: number): boolean => {
      if (bytes - held > this.#free) return false;
      this.#free -= bytes - held;
      held = bytes;
      return true;
    };
    return { growTo: (bytes) => bytes <= ORDINARY_BYTES || hold(bytes), release: () => void hold(0) };
  }
}
