import type { FolderView } from '../../folders/folder-view.js';
import type { MailFolder } from '../../folders/roles.js';
import type { Session } from '../../session.js';
import { readBodies } from '../content/body.js';
import type { Text } from '../content/text.js';
import type { Summary } from '../summary.js';

/** Of each body, before its quotations are removed. */
const BODY_CHARS = 100_000;
/** A longer conversation may prove too long to show, so its bodies wait until all of it is known. */
const MOST_READ_EARLY = 50;

/** A conversation's bodies. Reading them while their folder is being searched saves opening it again. */
export class ThreadBodies {
  readonly #texts = new Map<Summary, Text | undefined>();

  get(summary: Summary): Text | undefined {
    return this.#texts.get(summary);
  }

  /** Never throws: what fails here is left to `readRest`. */
  async readEarly(view: FolderView, members: readonly Summary[]): Promise<void> {
    if (members.length <= MOST_READ_EARLY) await this.#read(view, members).catch(() => undefined);
  }

  async readRest(
    session: Session,
    folders: readonly MailFolder[],
    members: readonly Summary[],
  ): Promise<void> {
    for (const folder of folders) {
      const [first] = this.#unread(folder.name, members);
      if (first) await this.#read(await session.open(folder, first.place.uidValidity), members);
    }
  }

  async #read(view: FolderView, members: readonly Summary[]): Promise<void> {
    const unread = this.#unread(view.place.name, members);
    for (const { place } of unread) view.checkUidValidity(place.uidValidity);
    const texts = await readBodies(view, unread, BODY_CHARS);
    for (const summary of unread) this.#texts.set(summary, texts.get(summary));
  }

  #unread(folder: string, members: readonly Summary[]): Summary[] {
    return members.filter((summary) => summary.place.name === folder && !this.#texts.has(summary));
  }
}
