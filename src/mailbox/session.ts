import type { Link } from './connection/link.js';
import { FolderDirectory } from './folders/directory.js';
import { FolderView } from './folders/folder-view.js';
import type { MailFolder } from './folders/roles.js';

const INBOX: MailFolder = {
  name: 'INBOX',
  wireName: 'INBOX',
  delimiter: undefined,
  attributes: new Set(),
  selectable: true,
  role: 'inbox',
};

/** Reading one mailbox on one connection. Folders are opened read-only, and only if policy lets them be seen. */
export class Session {
  #directory: Promise<FolderDirectory> | undefined;

  constructor(protected readonly link: Link) {}

  directory(): Promise<FolderDirectory> {
    return (this.#directory ??= this.#list(false));
  }

  /** The same, with each folder's counts. */
  directoryWithStatus(): Promise<FolderDirectory> {
    return this.#list(true);
  }

  async resolve(name: string): Promise<MailFolder> {
    // INBOX always exists (RFC 9051 §5.1), so the commonest call needs no LIST.
    if (name.toUpperCase() === 'INBOX' && !this.link.policy.isBlocked(INBOX)) return INBOX;
    return (await this.directory()).resolve(name);
  }

  /** Opens a folder named as a person would, or one that a directory gave. */
  async open(wanted: string | MailFolder, uidValidity?: number): Promise<FolderView> {
    const folder = typeof wanted === 'string' ? await this.resolve(wanted) : wanted;
    const opened = await this.link.run((client, options) => client.examine(folder, options));
    const view = new FolderView(this.link, folder, opened);
    view.checkUidValidity(uidValidity);
    return view;
  }

  async #list(status: boolean): Promise<FolderDirectory> {
    const folders = await this.link.run((client, options) => client.list({ ...options, status }));
    return new FolderDirectory(folders, this.link.policy);
  }
}
