import { posix } from 'node:path';
import { unzipSync } from 'fflate';
import { DocumentError } from '../errors.js';
import { MAX_UNPACKED_BYTES, MAX_ZIP_ENTRIES } from '../limits.js';
import { childrenOf, type Element, parseXml } from './xml.js';

export interface Relationship {
  /** The last word of its type, such as `worksheet`. */
  readonly type: string;
  readonly path: string;
}

/** The XML parts of a zip file. Names are compared without regard to case, as Office does. */
export class Archive {
  readonly #zip: Uint8Array;
  readonly #names = new Set<string>();
  #parts: Map<string, Uint8Array> | undefined;

  constructor(zip: Uint8Array) {
    this.#zip = zip;
    let entries = 0;
    unzipSync(zip, {
      filter: ({ name }) => {
        if (++entries > MAX_ZIP_ENTRIES) throw new DocumentError('oversized', 'entries');
        this.#names.add(keyOf(name));
        return false;
      },
    });
  }

  has(path: string): boolean {
    return this.#names.has(keyOf(path));
  }

  /** A part that the document cannot do without. */
  part(path: string | undefined): Uint8Array {
    this.#parts ??= unpack(this.#zip);
    const bytes = this.#parts.get(keyOf(path ?? ''));
    if (!bytes) throw new DocumentError('corrupt');
    return bytes;
  }

  /** The tree of a part that may be absent. */
  xml(path: string | undefined): Element | undefined {
    return path !== undefined && this.has(path) ? parseXml(this.part(path)) : undefined;
  }

  /** What an Office part refers to, by id. The package's own relationships are those of ''. */
  relationships(source: string): Map<string | undefined, Relationship> {
    const { dir, base } = posix.parse(source);
    const list = childrenOf(this.xml(posix.join(dir, '_rels', `${base}.rels`)));
    return new Map(
      list.map(({ attributes: { Id, Type = '', Target = '' } }) => [
        Id,
        { type: posix.basename(Type), path: posix.join(Target.startsWith('/') ? '/' : dir, Target) },
      ]),
    );
  }

  /** The path of the first part of that type that `source` refers to. */
  related(source: string, type: string): string | undefined {
    return [...this.relationships(source).values()].find((relationship) => relationship.type === type)?.path;
  }
}

function keyOf(path: string): string {
  return path.replaceAll('\\', '/').replace(/^\//, '').toLowerCase();
}

/** fflate writes no more of an entry than its declared size, so the sizes are all that need checking. */
function unpack(zip: Uint8Array): Map<string, Uint8Array> {
  let total = 0;
  const parts = unzipSync(zip, {
    filter: ({ name, size, originalSize }) => {
      if (!/\.(?:xml|rels)$|^mimetype$/i.test(name)) return false;
      total += Math.max(size, originalSize);
      if (total > MAX_UNPACKED_BYTES) throw new DocumentError('oversized', 'unpacked');
      return true;
    },
  });
  return new Map(Object.entries(parts).map(([name, bytes]) => [keyOf(name), bytes]));
}
