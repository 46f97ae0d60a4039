import type { CommandOptions } from '../../types.js';
import type { Connection } from '../connection.js';
import type { Cursor, Value } from '../cursor.js';
import { isData, type Untagged } from '../response.js';
import type { FolderReference, Quota, Usage } from '../types.js';
import { asCount, asList, asString, fromUtf8 } from '../values.js';

export async function quota(
  connection: Connection,
  folder: FolderReference,
  options?: CommandOptions,
): Promise<Quota[]> {
  const { server } = connection;
  server.require('QUOTA');
  const quotas: Quota[] = [];
  const claim = (response: Untagged): boolean => {
    if (!isData(response, 'QUOTA')) return false;
    quotas.push(readQuota(response.read()));
    return true;
  };
  const args = [server.folderArgument(folder)];
  await connection.run({ name: 'GETQUOTAROOT', args, overlap: { subject: 'QUOTA' }, claim }, options);
  return quotas;
}

function readQuota(cursor: Cursor): Quota {
  const root = cursor.at('(') ? '' : fromUtf8(cursor.astring());
  const resources = asList(cursor.value());
  // Storage is counted in units of 1,024 bytes (RFC 9208 §5.1).
  return { root, bytes: usage(resources, 'STORAGE', 1024), messages: usage(resources, 'MESSAGE', 1) };
}

function usage(resources: readonly Value[], name: string, unit: number): Usage | undefined {
  const index = resources.findIndex((resource) => asString(resource)?.toUpperCase() === name);
  const [used, limit] = [asCount(resources[index + 1]), asCount(resources[index + 2])];
  if (index < 0 || used === undefined || limit === undefined) return undefined;
  return { used: used * unit, limit: limit * unit };
}
