import Libsql from 'libsql';
import type { UidSet } from '../../protocol/imap/uid-set.js';
import { IndexFile, uriOf } from './file.js';
import { DOCUMENTS, type TextColumn } from './schema.js';

/** Folded text of at least three characters, to be found in one of `columns`, or in a document if `body` is one. */
export interface Term {
  readonly text: string;
  readonly columns: readonly TextColumn[];
}

export interface Hit {
  readonly uid: number;
  /** Epoch milliseconds. */
  readonly arrived: number;
  readonly hasAttachment: boolean;
  /** It would be no hit without its attached documents. */
  readonly needsDocuments: boolean;
}

export interface Lookup {
  readonly covered: UidSet;
  /** No message with a lower UID is missing. */
  readonly completeBelow: number;
  /** Newest first. */
  readonly hits: readonly Hit[];
  /** Messages that have more text than the index holds. */
  readonly cut: readonly number[];
  /** Messages with a document that is not in the index, or not all of it. */
  readonly unreadDocuments: readonly number[];
}

export interface FolderState {
  readonly covered: UidSet;
  readonly completeBelow: number;
  readonly litteredSince: number | undefined;
  /** Newest first. */
  readonly pendingDocuments: readonly number[];
  readonly unreadableDocuments: number;
}

/** In double quotes nothing is syntax but the quote itself (FTS5 §3.1). */
const phrase = (text: string): string => `"${text.replaceAll('"', '""')}"`;

const AMONG = 'IN (SELECT value FROM json_each(?))';
const IN_TEXTS = 'uid IN (SELECT rowid FROM texts WHERE texts MATCH ?)';
const IN_EITHER =
  'uid IN (SELECT rowid FROM texts WHERE texts MATCH ? UNION SELECT rowid FROM documents WHERE documents MATCH ?)';

/** The last connection to leave a file locks it for a moment. */
const BUSY_TIMEOUT = 250;

/**
 * libsql keeps a closed connection's own file open until its statements are collected, and with it the text of a
 * folder that was purged. So the file is attached, and can be let go at once.
 */
export class IndexReader extends IndexFile {
  constructor(path: string) {
    super(path, new Libsql(':memory:'), 'mail');
    this.connection.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT}`);
    this.statement('ATTACH ? AS mail').run([uriOf(path)]);
  }

  close(): void {
    this.connection.exec('DETACH mail');
    this.connection.close();
  }

  /** The messages that hold every term. All of the answer is from one moment, whoever is writing. */
  lookUp(terms: readonly Term[]): Lookup {
    return this.transaction('DEFERRED', () => {
      const found = this.#holding(terms, false);
      const inDocuments = terms.some(
        ({ text, columns }) =>
          columns.includes('body') &&
          this.value('SELECT EXISTS (SELECT 1 FROM documents WHERE documents MATCH ?)', phrase(text)),
      );
      const withoutDocuments = new Set(found.map(([uid]) => uid));
      const hits = (inDocuments ? this.#holding(terms, true) : found).map(([uid, arrived, attached]) => ({
        uid,
        arrived,
        hasAttachment: attached === 1,
        needsDocuments: !withoutDocuments.has(uid),
      }));
      return {
        covered: this.covered(),
        completeBelow: this.completeBelow(),
        hits: hits.sort((a, b) => b.arrived - a.arrived || b.uid - a.uid),
        cut: this.list('SELECT json_group_array(uid) FROM messages WHERE cut'),
        unreadDocuments: this.list('SELECT json_group_array(uid) FROM messages WHERE documents > 0'),
      };
    });
  }

  state(): FolderState {
    const unread = 'FROM messages WHERE documents > 0 AND documents = ?';
    return this.transaction('DEFERRED', () => ({
      covered: this.covered(),
      completeBelow: this.completeBelow(),
      litteredSince: this.value<number | null>('SELECT littered_since FROM folder') ?? undefined,
      pendingDocuments: this.list(
        `SELECT json_group_array(uid ORDER BY arrived DESC) ${unread}`,
        DOCUMENTS.pending,
      ),
      unreadableDocuments: this.value(`SELECT count(*) ${unread}`, DOCUMENTS.unreadable),
    }));
  }

  completeBelow(): number {
    return this.value('SELECT complete_below FROM folder');
  }

  /** Up to `limit` of the messages that have one of these link hashes. */
  linkedBy(ids: readonly number[], limit: number): [uid: number, bodyParts: string][] {
    return this.list(
      `SELECT json_group_array(json_array(uid, body_parts)) FROM messages
       WHERE uid IN (SELECT DISTINCT uid FROM links WHERE id ${AMONG} ORDER BY uid DESC LIMIT ?)`,
      JSON.stringify(ids),
      limit,
    );
  }

  linksOf(uids: readonly number[]): number[] {
    return this.list(
      `SELECT json_group_array(DISTINCT id) FROM links WHERE uid ${AMONG}`,
      JSON.stringify(uids),
    );
  }

  #holding(
    terms: readonly Term[],
    withDocuments: boolean,
  ): [uid: number, arrived: number, attached: number][] {
    const tests = terms.map(({ text, columns }) => {
      const query = `{${columns.join(' ')}} : ${phrase(text)}`;
      return withDocuments && columns.includes('body')
        ? { sql: IN_EITHER, values: [query, phrase(text)] }
        : { sql: IN_TEXTS, values: [query] };
    });
    return this.list(
      `SELECT json_group_array(json_array(uid, arrived, has_attachment)) FROM messages
       WHERE ${tests.map(({ sql }) => sql).join(' AND ') || 'TRUE'}`,
      ...tests.flatMap(({ values }) => values),
    );
  }
}
