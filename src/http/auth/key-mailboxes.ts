import { isDeepStrictEqual } from 'node:util';
import type { Account } from '../../accounts/account.js';
import type { Key, KeyMailbox } from '../../store/keys.js';

export function keyMailboxOf({ label, login, profile: { imap } }: Account): KeyMailbox {
  return { label, host: imap.host.toLowerCase(), port: imap.port, login };
}

/** Those of a key's mailboxes that are still configured as they were when it was made. */
export function accountsOfKey(
  { mailboxes }: Pick<Key, 'mailboxes'>,
  accounts: readonly Account[],
): Account[] {
  return mailboxes.flatMap((mailbox) =>
    accounts.filter((account) => isDeepStrictEqual(keyMailboxOf(account), mailbox)),
  );
}
