import Libsql from 'libsql';
import { UidSet } from '../../protocol/imap/uid-set.js';
import { createPrivately } from '../sqlite.js';
import { IndexFile, uriOf } from './file.js';
import { DOCUMENTS, SCHEMA, TEXT_COLUMNS, type TextColumn } from './schema.js';

// A loss of power may cost the latest batches, which are then fetched again. It cannot damage the file.
const PRAGMAS = [
  'busy_timeout = 15000',
  'journal_mode = WAL',
  'synchronous = NORMAL',
  'secure_delete = ON',
  'journal_size_limit = 0',
];

/** What one step of erasing rewrites, which bounds the log. */
const PAGES_PER_MERGE = 2_000;

export interface Entry {
  readonly uid: number;
  readonly arrived: number;
  readonly hasAttachment: boolean;
  readonly hasDocuments: boolean;
  readonly cut: boolean;
  readonly bodyParts: string;
  readonly links: readonly number[];
  /** Folded. */
  readonly texts: Readonly<Record<TextColumn, string>>;
}

export interface DocumentEntry {
  readonly uid: number;
  /** Of all the message's documents, folded. */
  readonly text: string;
  readonly isWhole: boolean;
}

/** Every change is one transaction and may be repeated, so neither a kill nor a second writer does harm. */
export class IndexWriter extends IndexFile {
  constructor(path: string) {
    createPrivately(path);
    super(path, new Libsql(uriOf(path)), 'main');
    for (const pragma of PRAGMAS) this.connection.exec(`PRAGMA ${pragma}`);
    this.transaction('IMMEDIATE', () => this.hasSchema() || this.connection.exec(SCHEMA));
  }

  add(entries: readonly Entry[]): void {
    const message = this.statement('INSERT OR IGNORE INTO messages VALUES (?, ?, ?, ?, ?, ?)');
    const links = this.statement('INSERT OR IGNORE INTO links SELECT value, ? FROM json_each(?)');
    const text = this.statement(
      `INSERT INTO texts (rowid, ${TEXT_COLUMNS.join()}) VALUES (CAST(? AS INTEGER)${', ?'.repeat(TEXT_COLUMNS.length)})`,
    );
    this.transaction('IMMEDIATE', () => {
      const added = ascending(entries).filter(
        ({ uid, arrived, hasAttachment, cut, hasDocuments, bodyParts }) => {
          const documents = hasDocuments ? DOCUMENTS.pending : DOCUMENTS.read;
          return (
            message.run([uid, arrived, Number(hasAttachment), Number(cut), documents, bodyParts]).changes > 0
          );
        },
      );
      for (const entry of added) links.run([entry.uid, JSON.stringify(entry.links)]);
      for (const { uid, texts } of added) text.run([uid, ...TEXT_COLUMNS.map((column) => texts[column])]);
      const uids = UidSet.of(added.map(({ uid }) => uid));
      this.#cover(UidSet.ofRanges([...this.covered().ranges, ...uids.ranges]));
    });
  }

  addDocuments(entries: readonly DocumentEntry[]): void {
    const settle = this.statement('UPDATE messages SET documents = ? WHERE uid = ? AND documents = ?');
    const insert = this.statement('INSERT INTO documents (rowid, text) VALUES (CAST(? AS INTEGER), ?)');
    this.transaction('IMMEDIATE', () => {
      const added = ascending(entries).filter(({ uid, isWhole }) => {
        const state = isWhole ? DOCUMENTS.read : DOCUMENTS.unreadable;
        return settle.run([state, uid, DOCUMENTS.pending]).changes > 0;
      });
      for (const { uid, text } of added) insert.run([uid, text]);
    });
  }

  remove(uids: readonly number[], now: number): void {
    const gone = new Set(uids);
    this.transaction('IMMEDIATE', () => {
      const keys = { messages: 'uid', links: 'uid', texts: 'rowid', documents: 'rowid' };
      for (const [table, key] of Object.entries(keys)) {
        const sql = `DELETE FROM ${table} WHERE ${key} IN (SELECT value FROM json_each(?))`;
        this.statement(sql).run([JSON.stringify(uids)]);
      }
      this.#cover(UidSet.of([...this.covered()].filter((uid) => !gone.has(uid))));
      this.statement('UPDATE folder SET littered_since = coalesce(littered_since, ?)').run([now]);
    });
  }

  /** Has no effect unless all of `uids` are still there: the file may have been dropped and begun again. */
  markComplete(uids: UidSet, below: number): void {
    this.transaction('IMMEDIATE', () => {
      if (this.covered().intersection(uids).size < uids.size) return;
      this.statement('UPDATE folder SET complete_below = ?').run([below]);
    });
  }

  /** FTS5 only marks a row as deleted. Its trigrams go when the index is rewritten (FTS5 §6.8). */
  erase(): void {
    const changes = (): number => this.value('SELECT total_changes()');
    for (const table of ['texts', 'documents']) {
      for (let before = -Infinity; changes() - before >= 2;) {
        before = changes();
        this.connection.exec(`INSERT INTO ${table} (${table}, rank) VALUES ('merge', -${PAGES_PER_MERGE})`);
      }
    }
    this.connection.exec('UPDATE folder SET littered_since = NULL');
  }

  /** Empties the log into the file. */
  settle(): void {
    this.connection.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  }

  #cover(uids: UidSet): void {
    this.statement('UPDATE folder SET covered = ?').run([uids.toString()]);
  }
}

/** FTS5 starts a new segment whenever a row number falls. */
function ascending<T extends { readonly uid: number }>(entries: readonly T[]): T[] {
  return entries.toSorted((a, b) => a.uid - b.uid);
}
