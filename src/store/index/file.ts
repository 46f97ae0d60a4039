import { rmSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import type Libsql from 'libsql';
import { parseRanges, UidSet } from '../../protocol/imap/uid-set.js';
import type { Value } from '../database.js';
import { StoreError } from '../errors.js';
import { codeOf } from '../sqlite.js';
import { FORMAT } from './schema.js';

export function removeIndexFile(path: string): void {
  // The database goes last, so that the log of one made in its place is never taken.
  for (const suffix of ['-wal', '-shm', '']) rmSync(path + suffix, { force: true });
}

/** Runs work on the file at `path`. A file that proves damaged is removed, to be built again. */
export function guarded<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (/^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error))) removeIndexFile(path);
    if (error instanceof StoreError) throw error;
    const reason = error instanceof Error ? error.message : String(error);
    throw new StoreError({ kind: 'unavailable', detail: `${path}: ${reason}` });
  }
}

/** Opens the file without creating it. */
export const uriOf = (path: string): string => `${pathToFileURL(path).href}?mode=rw`;

/** One folder's index, which `connection` has open under the name `schema`. */
export class IndexFile {
  readonly #statements = new Map<string, Libsql.Statement>();

  constructor(
    readonly path: string,
    protected readonly connection: Libsql.Database,
    private readonly schema: string,
  ) {}

  /** False while the file is being made. One of another format is left as it is. */
  hasSchema(): boolean {
    const format = this.value<number>(`PRAGMA ${this.schema}.user_version`);
    if (format === 0 || format === FORMAT) return format === FORMAT;
    const detail = `${this.path} has format ${format}, and this version knows only ${FORMAT}. Run mail-mcp index drop`;
    throw new StoreError({ kind: 'unavailable', detail });
  }

  covered(): UidSet {
    const text = this.value<string>('SELECT covered FROM folder');
    return UidSet.ofRanges(text ? parseRanges(text) : []);
  }

  protected statement(sql: string): Libsql.Statement {
    const statement = this.#statements.get(sql) ?? this.connection.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  /** The first column of a query's only row. */
  protected value<T>(sql: string, ...values: Value[]): T {
    const [[value]] = this.statement(sql).raw().all(values) as [[T]];
    return value;
  }

  /** A JSON array that a query has gathered: libsql hands that over far sooner than as many rows. */
  protected list<T>(sql: string, ...values: Value[]): T[] {
    return JSON.parse(this.value<string>(sql, ...values)) as T[];
  }

  protected transaction<T>(mode: 'DEFERRED' | 'IMMEDIATE', work: () => T): T {
    this.connection.exec(`BEGIN ${mode}`);
    try {
      const result = work();
      this.connection.exec('COMMIT');
      return result;
    } finally {
      if (this.connection.inTransaction) this.connection.exec('ROLLBACK');
    }
  }
}
