import type { IndexDirectory } from '../../store/index/directory.js';
import type { IndexReader, Lookup, Term } from '../../store/index/reader.js';
import type { TextColumn } from '../../store/index/schema.js';
import type { FolderView, Place } from '../folders/folder-view.js';
import type { MailFolder } from '../folders/roles.js';
import type { TextFilters } from '../read/search/filters.js';
import { fold, foldFlowing, linkHash } from './fold.js';
import { MIN_TERM_CHARS } from './limits.js';

/** Takes a failure that no caller is told of. */
export type Report = (error: unknown) => void;

const COLUMNS: Readonly<Record<keyof TextFilters, readonly TextColumn[]>> = {
  from: ['sender'],
  to: ['recipients'],
  subject: ['subject'],
  listId: ['list_id'],
  messageId: ['message_id'],
  bodyText: ['body'],
  query: ['sender', 'subject', 'body'],
};

/**
 * One mailbox's index, for reading. Each method takes folders that a session has opened or listed, so the server has
 * accepted the credential and policy lets them be seen. An index that fails is as good as none.
 */
export class MailboxIndex {
  /** Is told of a folder that has moved on from its index. */
  onBehind: ((folder: string) => void) | undefined;

  constructor(
    readonly directory: IndexDirectory,
    private readonly report: Report,
  ) {}

  /** What the index knows of the messages that pass `filters`. They may have gone since. */
  lookUp({ place }: FolderView, filters: TextFilters): Lookup | 'short-term' | undefined {
    const terms = Object.entries(COLUMNS).flatMap(([key, columns]): Term[] => {
      const term = filters[key as keyof TextFilters];
      return term === undefined
        ? []
        : [{ columns, text: (columns.includes('body') ? fold : foldFlowing)(term) }];
    });
    if (terms.some(({ text }) => Array.from(text).length < MIN_TERM_CHARS)) return 'short-term';
    return this.#read(place, (reader) => reader.lookUp(terms));
  }

  /** Whether the index has all of a folder, by the counts that came with its listing. */
  hasAllOf({ name, status: { uidValidity, uidNext } = {} }: MailFolder): boolean {
    const below = this.#read({ name, uidValidity }, (reader) => reader.completeBelow());
    if (uidNext !== undefined && below === uidNext) return true;
    this.onBehind?.(name);
    return false;
  }

  /**
   * By folder, the messages that are tied to `messageIds`, through one another too. It stops after `limit` of them in
   * a folder. A folder whose index fails is left out.
   */
  linked(
    folders: readonly MailFolder[],
    messageIds: Iterable<string>,
    limit: number,
  ): Map<MailFolder, Set<number>> {
    const found = new Map(folders.map((folder) => [folder, new Set<number>()]));
    const known = new Set([...messageIds].map(linkHash));
    for (let fresh = [...known]; fresh.length > 0;) {
      const reached: number[][] = [];
      for (const [folder, uids] of found) {
        if (uids.size >= limit) continue;
        const place = { name: folder.name, uidValidity: folder.status?.uidValidity };
        const step = this.#read(place, (reader) => reader.linked(fresh, limit));
        if (!step) found.delete(folder);
        for (const uid of step?.uids ?? []) uids.add(uid);
        reached.push(step?.ids ?? []);
      }
      fresh = reached.flat().filter((id) => !known.has(id) && known.add(id));
    }
    return found;
  }

  #read<T>({ name, uidValidity }: Omit<Place, 'role'>, work: (reader: IndexReader) => T): T | undefined {
    try {
      return uidValidity === undefined ? undefined : this.directory.read({ name, uidValidity }, work);
    } catch (error) {
      this.report(error);
      return undefined;
    }
  }
}
