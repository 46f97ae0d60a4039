// Which recipients a mailbox has never written to, as far as its Sent folder shows.
import type { FolderView } from '../mailbox/folders/folder-view.js';
import type { Mailbox } from '../mailbox/mailbox.js';
import { fetchSummaries } from '../mailbox/read/summary.js';
import { envelopeRecipients } from './outgoing.js';

const MAX_SEARCHES = 50;
/** A search matches substrings, so its newest hits are read: first a few, which nearly always settle it. */
const HITS_READ = [3, 200];

export interface Strangers {
  readonly strangers: readonly string[];
  /** Nothing could be learnt about these. */
  readonly unchecked: readonly string[];
}

/** A failure leaves the rest unchecked, since a preview is of use without this. */
export async function findStrangers(mailbox: Mailbox, addresses: readonly string[]): Promise<Strangers> {
  const known = new Set<string>();
  const strangers = new Set<string>();
  const isOpen = (address: string): boolean => !known.has(address.toLowerCase()) && !strangers.has(address);
  await mailbox
    .read(async (session) => {
      const sent = await session.open((await session.directory()).require('sent'));
      for (const address of addresses.slice(0, MAX_SEARCHES)) {
        if (isOpen(address) && (await isAbsent(sent, address, known))) strangers.add(address);
      }
    })
    .catch(() => mailbox.signal.throwIfAborted());
  return { strangers: [...strangers], unchecked: addresses.filter(isOpen) };
}

/** Adds every recipient that it comes across to `known`. */
async function isAbsent(sent: FolderView, address: string, known: Set<string>): Promise<boolean> {
  const { uids, partial } = await sent.search({
    anyOf: [{ to: address }, { cc: address }, { header: [{ name: 'Bcc', value: address }] }],
  });
  for (const count of HITS_READ) {
    for (const { envelope } of await fetchSummaries(sent, uids.slice(-count))) {
      for (const other of envelope ? envelopeRecipients(envelope) : []) known.add(other.toLowerCase());
    }
    if (known.has(address.toLowerCase())) return false;
    if (uids.length <= count) return !partial;
  }
  return false;
}
