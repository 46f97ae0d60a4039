import { ProtocolError } from '../../errors.js';
import type { CommandOptions } from '../../types.js';
import type { Connection } from '../connection.js';
import { MAX_EXPANDED } from '../limits.js';
import type { Untagged } from '../response.js';
import type { CopyResult, FolderReference } from '../types.js';
import { countUids, expandRanges, parseRanges, type UidSet } from '../uid-set.js';
import { asNonZero } from '../values.js';
import { changeMessages } from './change.js';

/** COPY and MOVE (RFC 6851) report the new UIDs alike, tagged or untagged (RFC 4315). */
export async function transfer(
  connection: Connection,
  name: 'UID COPY' | 'UID MOVE',
  uids: UidSet,
  folder: FolderReference,
  options?: CommandOptions,
): Promise<CopyResult> {
  const renumbered = new Map<number, number>();
  let uidValidity: number | undefined;
  const claim = (response: Untagged): boolean => {
    if (response.type !== 'status' || response.code !== 'COPYUID') return false;
    const [validity, sources = '', copies = ''] = response.codeData.trim().split(/ +/);
    uidValidity = asNonZero(validity) ?? uidValidity;
    for (const [source, copy] of pairUp(sources, copies, Math.min(uids.size, MAX_EXPANDED))) {
      if (uids.has(source)) renumbered.set(source, copy);
    }
    return true;
  };
  await changeMessages(
    connection,
    uids,
    { name, args: [connection.server.folderArgument(folder)], claim },
    options,
  );
  return { uidValidity, uids: renumbered };
}

/** No pairs where the sets make no sense, like Outlook.com's empty ones: the change still succeeded. */
function pairUp(sources: string, copies: string, most: number): [number, number][] {
  try {
    const [from, to] = [parseRanges(sources), parseRanges(copies)];
    if (countUids(from) !== countUids(to) || countUids(from) > most) return [];
    const newUids = [...expandRanges(to)];
    return Array.from(expandRanges(from), (source, index) => [source, newUids[index] ?? 0]);
  } catch (error) {
    if (error instanceof ProtocolError) return [];
    throw error;
  }
}
