import { ProtocolError } from '../../errors.js';
import type { CommandOptions } from '../../types.js';
import type { Connection } from '../connection.js';
import { decodeFolderName } from '../folder-name.js';
import type { Command } from '../pipeline.js';
import type { Untagged } from '../response.js';
import type { FolderReference, OpenFolder } from '../types.js';
import { asFlags, asNonZero } from '../values.js';

/** A server finishes the reads in hand before it leaves their folder (RFC 9051 §5.5). */
const follows = (earlier: Command): boolean => earlier.overlap !== undefined;

export async function openFolder(
  connection: Connection,
  command: 'SELECT' | 'EXAMINE',
  folder: FolderReference,
  options?: CommandOptions,
): Promise<OpenFolder> {
  const { server } = connection;
  const codes = new Map<string, string>();
  let exists: number | undefined;
  const claim = (response: Untagged): boolean => {
    if (response.type === 'data' && response.name === 'EXISTS') {
      exists = response.number;
      server.changes = 0;
    }
    if (response.type !== 'status' || response.code === undefined) return false;
    // All that came before CLOSED was about the previous folder (RFC 9051 §7.1).
    if (response.code === 'CLOSED') codes.clear();
    codes.set(response.code, response.codeData.trim());
    return true;
  };
  const completion = await connection
    .run({ name: command, args: [server.folderArgument(folder)], follows, claim }, options)
    .finally(() => (server.opened = undefined));
  if (exists === undefined) throw new ProtocolError(`The server completed ${command} without EXISTS`);
  server.opened = {
    name: decodeFolderName(server.wireName(folder)),
    exists,
    uidValidity: asNonZero(codes.get('UIDVALIDITY')),
    uidNext: asNonZero(codes.get('UIDNEXT')),
    readOnly: command === 'EXAMINE' || completion.code === 'READ-ONLY' || codes.has('READ-ONLY'),
    permanentFlags: asFlags(
      codes
        .get('PERMANENTFLAGS')
        ?.split(/[ ()]+/)
        .filter(Boolean),
    ),
  };
  return server.opened;
}
