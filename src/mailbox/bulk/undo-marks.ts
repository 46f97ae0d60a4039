import { hasMark } from '../change/flags.js';
import { findExact } from './folders.js';
import { locate } from './identity.js';
import type { MarkBatch } from './records.js';
import type { Undoing } from './tally.js';

/** Turns back the one flag, on the messages that still have it as the batch left it. */
export async function undoMarks(batch: MarkBatch, { session, tally, record }: Undoing): Promise<void> {
  const { entries, source, mark, value } = batch;
  const present = await findExact(session, source.folder);
  if (!present) {
    tally.gone += entries.length;
    return;
  }
  const folder = await session.openWritable(present);
  const { uidValidity } = source;
  const found = await locate(folder, { entries, uidOf: ({ uid }) => uid, uidValidity, above: source });
  const marked = found.filter(({ flags }) => hasMark(flags, mark) === value).map(({ uid }) => uid);

  await record({ ...batch, undoBegun: true });
  const restored = (await folder.mark(marked, { [mark]: !value })).size;
  tally.flagsRestored += restored;
  tally.gone += entries.length - found.length + marked.length - restored;
  tally[batch.confirmed && !batch.undoBegun ? 'reflagged' : 'asBefore'] += found.length - marked.length;
}
