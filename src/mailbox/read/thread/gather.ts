// Finds a conversation by its headers. The THREAD extension would thread whole folders to answer about one.
import { CommandError } from '../../../protocol/errors.js';
import type { SearchCriteria } from '../../../protocol/imap/index.js';
import { utcDay } from '../../calendar.js';
import type { FolderView, Matches } from '../../folders/folder-view.js';
import type { MailFolder } from '../../folders/roles.js';
import type { Session } from '../../session.js';
import { newest } from '../search/arrival.js';
import { concernsOneFolder, plainMatches } from '../search/server.js';
import { fetchSummaries, type Summary } from '../summary.js';
import type { ThreadBodies } from './bodies.js';
import { Conversation, THREAD_FIELDS } from './conversation.js';

const MAX_IDS = 500;
/** Messages looked at in one folder. */
const MAX_CANDIDATES = 1_000;
/** Yahoo takes about 1,000 bytes in a command, and Dovecot 64 KB. */
const SHORT_COMMAND = 800;
const LONG_COMMAND = 7_000;

/** Why some of the conversation may be missing. */
export type ThreadGap =
  | { readonly kind: 'too-long' }
  | { readonly kind: 'server-limit' | 'unreadable'; readonly folder: string }
  | { readonly kind: 'failed'; readonly folder: string; readonly error: unknown }
  | { readonly kind: 'window'; readonly folder: string; readonly examined: number; readonly of: number };

interface Source {
  readonly folder: MailFolder;
  readonly askedIds: Set<string>;
  readonly seenUids: Set<number>;
  exhausted: boolean;
}

export class Gatherer {
  readonly conversation: Conversation;
  readonly gaps: ThreadGap[] = [];
  #linksLocally = false;
  #open: FolderView | undefined;

  constructor(
    private readonly session: Session,
    private readonly first: Summary,
    private readonly bodies: ThreadBodies,
  ) {
    this.conversation = new Conversation(first);
  }

  /** Goes round the folders until none has an id left to be asked about: a reply may name only its parent. */
  async gather(home: FolderView, folders: readonly MailFolder[]): Promise<void> {
    this.#open = home;
    this.#linksLocally = !(await searchesById(home, this.first));
    const sources = folders.map((folder): Source => ({
      folder,
      askedIds: new Set(),
      seenUids: new Set(),
      exhausted: false,
    }));
    const { ids } = this.conversation;
    const isBehind = ({ askedIds, exhausted }: Source): boolean =>
      !exhausted && askedIds.size < Math.min(ids.size, MAX_IDS);
    while (sources.some(isBehind)) {
      for (const source of sources) {
        while (isBehind(source)) await this.#visit(source);
        await this.#readBodies();
      }
    }
    if (ids.size > MAX_IDS) this.gaps.push({ kind: 'too-long' });
  }

  async #visit(source: Source): Promise<void> {
    let reading: Promise<void> | undefined;
    try {
      const view = await this.#enter(source.folder);
      reading = this.#readBodies();
      source.exhausted = view.exists === 0;
      if (source.exhausted) return;
      const hits = this.#linksLocally ? undefined : await this.#search(view, source);
      const unseen = (hits ?? (await this.#window(view, source))).filter((uid) => !source.seenUids.has(uid));
      const room = MAX_CANDIDATES - (hits ? source.seenUids.size : 0);
      if (unseen.length > room) {
        source.exhausted = true;
        this.gaps.push({ kind: 'too-long' });
      }
      const taken = unseen.slice(Math.max(0, unseen.length - room));
      for (const uid of taken) source.seenUids.add(uid);
      const summaries = await fetchSummaries(view, taken, THREAD_FIELDS);
      for (const summary of summaries) this.conversation.consider(summary);
      if (summaries.some(({ envelope }) => !envelope))
        this.gaps.push({ kind: 'unreadable', folder: view.place.name });
    } catch (error) {
      if (!concernsOneFolder(error)) throw error;
      source.exhausted = true;
      this.gaps.push({ kind: 'failed', folder: source.folder.name, error });
    } finally {
      await reading;
    }
  }

  async #enter(folder: MailFolder): Promise<FolderView> {
    if (this.#open?.place.name !== folder.name) this.#open = undefined;
    return (this.#open ??= await this.session.open(folder));
  }

  async #readBodies(): Promise<void> {
    if (this.#open) await this.bodies.readEarly(this.#open, this.conversation.members);
  }

  /** The server's hits for the ids that this folder has not been asked about, or undefined if it refuses. */
  async #search(view: FolderView, { askedIds }: Source): Promise<number[] | undefined> {
    const ids = [...this.conversation.ids].slice(askedIds.size, MAX_IDS);
    for (const id of ids) askedIds.add(id);
    const found = new Set(this.conversation.members.map(({ envelope }) => envelope?.messageId));
    const terms = ids.flatMap((value) =>
      ['References', 'In-Reply-To', ...(found.has(value) ? [] : ['Message-ID'])].map((name) => ({
        name,
        value,
      })),
    );
    try {
      const batches = inBatches(terms, view.searchesWell ? LONG_COMMAND : SHORT_COMMAND);
      const results = await Promise.all(batches.map((anyOf) => view.search({ anyOf })));
      this.#noteLimit(view, results);
      return [...new Set(results.flatMap(({ uids }) => uids))].toSorted((a, b) => a - b);
    } catch (error) {
      if (!(error instanceof CommandError)) throw error;
      if (!view.searchesWell) view.traits.refusedSearches.add('ids');
      this.#linksLocally = true;
      return undefined;
    }
  }

  /** Where the server cannot search by id, the mail that arrived around the first message is linked here. */
  async #window(view: FolderView, source: Source): Promise<number[]> {
    source.exhausted = true;
    if (view.exists <= MAX_CANDIDATES) {
      const all = await plainMatches(view, {});
      this.#noteLimit(view, [all]);
      return [...all.uids];
    }
    const day = utcDay((this.first.arrived ?? new Date()).getTime());
    const earlier = await view.searchSorted({ before: day });
    const later = await view.searchSorted({ since: day });
    this.#noteLimit(view, [earlier, later]);
    const after = later.uids.slice(0, MAX_CANDIDATES - Math.min(earlier.uids.length, MAX_CANDIDATES / 2));
    const uids = [...(await newest(view, earlier, MAX_CANDIDATES - after.length)), ...after];
    this.gaps.push({ kind: 'window', folder: view.place.name, examined: uids.length, of: view.exists });
    return uids;
  }

  #noteLimit({ place }: FolderView, results: readonly Matches[]): void {
    if (results.some(({ partial }) => partial)) this.gaps.push({ kind: 'server-limit', folder: place.name });
  }
}

/** Yahoo and 163 find nothing by id, and QQ finds everything. A server must find the one message known to exist. */
async function searchesById(home: FolderView, { uid, envelope }: Summary): Promise<boolean> {
  const { provenSearches, refusedSearches } = home.traits;
  if (refusedSearches.has('ids')) return false;
  if (home.searchesWell || provenSearches.has('ids')) return true;
  if (!envelope?.messageId) return false;
  try {
    const { uids } = await home.search({ header: [{ name: 'Message-ID', value: envelope.messageId }] });
    if (uids.length === 1 && uids[0] === uid && home.exists > 1) provenSearches.add('ids');
  } catch (error) {
    if (!(error instanceof CommandError)) throw error;
    refusedSearches.add('ids');
  }
  return provenSearches.has('ids');
}

function inBatches(terms: readonly { name: string; value: string }[], bytes: number): SearchCriteria[][] {
  const batches: SearchCriteria[][] = [];
  let room = 0;
  for (const term of terms) {
    const size = `OR HEADER "${term.name}" "${term.value}" `.length;
    if (size > room) {
      batches.push([]);
      room = bytes;
    }
    batches.at(-1)?.push({ header: [term] });
    room -= size;
  }
  return batches;
}
