import { existsSync, mkdirSync, readdirSync, rmSync, statfsSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import Libsql from 'libsql';
import { digestOf } from '../digest.js';
import { StoreError } from '../errors.js';
import type { MailboxIdentity } from '../scope.js';
import { codeOf, createPrivately } from '../sqlite.js';
import { guarded, removeIndexFile } from './file.js';
import { IndexReader } from './reader.js';

/** The index leaves this much of the disk to the ledger of sent mail, and to everything else. */
const MIN_FREE_BYTES = 256 * 1024 * 1024;
const OPEN_FILES = 100;

const FILE_NAME = /^(?<file>(?<folder>[\da-f]+)-(?<uidValidity>\d+)\.db)(?:-wal|-shm)?$/;

/** Where UIDs have their meaning. */
export interface FolderKey {
  readonly name: string;
  readonly uidValidity: number;
}

const nameOf = (value: unknown): string => digestOf(value).slice(0, 32);

/** Removes the indexes of all mailboxes, those that are no longer configured too. */
export function removeEveryIndex(state: string): void {
  rmSync(join(state, 'index'), { recursive: true, force: true, maxRetries: 3 });
}

/**
 * One mailbox's index: a file for each folder and UIDVALIDITY. So a folder is purged by removing its file, and
 * damage stays within one folder.
 */
export class IndexDirectory {
  readonly path: string;
  readonly #readers = new Map<string, { inode: bigint; reader: IndexReader }>();

  constructor(state: string, { host, port, login }: MailboxIdentity) {
    this.path = join(state, 'index', nameOf([host.toLowerCase(), port, login]));
  }

  fileOf({ name, uidValidity }: FolderKey): string {
    return join(this.path, `${nameOf(name)}-${uidValidity}.db`);
  }

  /** Undefined if the folder has no index. It fails with a StoreError. */
  read<T>(folder: FolderKey, work: (reader: IndexReader) => T): T | undefined {
    const path = this.fileOf(folder);
    return guarded(path, () => {
      const reader = this.#readerOf(path);
      try {
        return reader?.hasSchema() ? work(reader) : undefined;
      } catch (error) {
        this.#close(path);
        throw error;
      }
    });
  }

  bytesOf(folder: FolderKey): number {
    const path = this.fileOf(folder);
    const size = (file: string): number => statSync(file, { throwIfNoEntry: false })?.size ?? 0;
    return size(path) + size(`${path}-wal`);
  }

  /** Removes the index of every other folder. */
  keepOnly(names: readonly string[]): void {
    const kept = new Set(names.map(nameOf));
    this.#removeWhere((folder) => !kept.has(folder));
  }

  /** Removes what was indexed before the folder was renumbered. */
  removeOutdated({ name, uidValidity }: FolderKey): void {
    const own = nameOf(name);
    this.#removeWhere((folder, other) => folder === own && other !== uidValidity);
  }

  remove(): void {
    rmSync(this.path, { recursive: true, force: true, maxRetries: 3 });
  }

  checkRoom(): void {
    guarded(this.path, () => {
      const { bavail, bsize } = statfsSync(this.path);
      if (bavail * bsize >= MIN_FREE_BYTES) return;
      throw new StoreError({ kind: 'unavailable', detail: `${this.path}: the disk is nearly full` });
    });
  }

  /**
   * Takes the right to build, and gives the function that gives it up; or undefined if another process has it.
   * The lock is SQLite's, so the system releases it the moment that its holder dies.
   */
  lock(): (() => void) | undefined {
    const path = join(this.path, 'lock');
    return guarded(path, () => {
      mkdirSync(this.path, { recursive: true, mode: 0o700 });
      createPrivately(path);
      const connection = new Libsql(path);
      try {
        connection.exec('PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE');
        return () => void connection.close();
      } catch (error) {
        connection.close();
        if (codeOf(error).startsWith('SQLITE_BUSY')) return undefined;
        throw error;
      }
    });
  }

  /** A reader is kept until some process removes or replaces its file, or it is the longest unused of too many. */
  #readerOf(path: string): IndexReader | undefined {
    const inode = statSync(path, { bigint: true, throwIfNoEntry: false })?.ino;
    if (this.#readers.get(path)?.inode !== inode) this.#close(path);
    if (inode === undefined) return undefined;
    const reader = this.#readers.get(path)?.reader ?? new IndexReader(path);
    this.#readers.delete(path);
    this.#readers.set(path, { inode, reader });
    const [oldest = ''] = this.#readers.keys();
    if (this.#readers.size > OPEN_FILES) this.#close(oldest);
    return reader;
  }

  #close(path: string): void {
    const known = this.#readers.get(path);
    this.#readers.delete(path);
    known?.reader.close();
  }

  #removeWhere(isUnwanted: (folder: string, uidValidity: number) => boolean): void {
    guarded(this.path, () => {
      // Another process may have removed a file that this one still has open.
      const open = [...this.#readers.keys()].map((path) => basename(path));
      for (const name of [...open, ...(existsSync(this.path) ? readdirSync(this.path) : [])]) {
        const { file, folder = '', uidValidity } = FILE_NAME.exec(name)?.groups ?? {};
        if (file === undefined || !isUnwanted(folder, Number(uidValidity))) continue;
        this.#close(join(this.path, file));
        removeIndexFile(join(this.path, file));
      }
    });
  }
}
