import type { CommandOptions } from '../../types.js';
import type { Connection } from '../connection.js';
import { flagList } from '../encoder.js';
import type { Untagged } from '../response.js';
import type { UidSet } from '../uid-set.js';
import { asFlags } from '../values.js';
import { changeMessages } from './change.js';

export async function store(
  connection: Connection,
  uids: UidSet,
  operation: '+FLAGS' | '-FLAGS',
  flags: Iterable<string>,
  options?: CommandOptions,
): Promise<Map<number, ReadonlySet<string>>> {
  const reported = new Map<number, ReadonlySet<string>>();
  const claim = (response: Untagged): boolean => {
    if (response.type !== 'fetch' || response.uid === undefined || !uids.has(response.uid)) return false;
    const item = response.items.find(({ name }) => name === 'FLAGS');
    const current = item && 'value' in item ? asFlags(item.value) : undefined;
    if (current) reported.set(response.uid, current);
    return true;
  };
  await changeMessages(
    connection,
    uids,
    { name: 'UID STORE', args: [operation, flagList(flags)], claim },
    options,
  );
  return reported;
}
