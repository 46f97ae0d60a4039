import { CPU_MS_PER_PAGE, GRACE_CPU_MS, MAX_READING_CPU_MS, READING_CPU_MS } from './limits.js';

function cpuMilliseconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** The processor time at which reading must stop. */
export class Deadline {
  /** The time, and the latest that it can become. A Deadline that another thread makes from this is the same one. */
  readonly shared: Int32Array;

  constructor(shared?: Int32Array) {
    this.shared = shared ?? new Int32Array(new SharedArrayBuffer(2 * Int32Array.BYTES_PER_ELEMENT));
    if (shared) return;
    const now = cpuMilliseconds();
    this.shared.set([now + READING_CPU_MS, now + MAX_READING_CPU_MS]);
  }

  get passed(): boolean {
    return cpuMilliseconds() > Atomics.load(this.shared, 0);
  }

  get ignored(): boolean {
    return cpuMilliseconds() > Atomics.load(this.shared, 0) + GRACE_CPU_MS;
  }

  /** Cheap pages cannot save up time for a costly one. */
  extendByPage(): void {
    const current = Atomics.load(this.shared, 0);
    const extended = Math.min(
      current + CPU_MS_PER_PAGE,
      cpuMilliseconds() + READING_CPU_MS,
      Atomics.load(this.shared, 1),
    );
    Atomics.store(this.shared, 0, Math.max(current, extended));
  }
}
