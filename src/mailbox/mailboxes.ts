import type { Account } from '../accounts/account.js';
import type { Settings } from '../accounts/settings.js';
import { Logins } from './connection/logins.js';
import { ConnectionPool } from './connection/pool.js';
import { Traits } from './connection/traits.js';
import { Mailbox } from './mailbox.js';
import { RecentMap } from './recent-map.js';

const REMEMBERED_MAILBOXES = 10_000;

/** What one process shares among its callers: connections, pauses after refusals, and what servers have shown. */
export class Mailboxes {
  readonly logins = new Logins();
  readonly pool: ConnectionPool;
  readonly #traits = new RecentMap<string, Traits>(REMEMBERED_MAILBOXES);

  constructor(readonly settings: Settings) {
    this.pool = new ConnectionPool(settings, this.logins);
  }

  /** An account's mailbox, for the length of one call. A caller's `settings` may be narrower than the server's. */
  open(account: Account, signal: AbortSignal, settings: Settings = this.settings): Mailbox {
    return new Mailbox(
      { settings, pool: this.pool, logins: this.logins },
      account,
      this.traitsOf(account),
      signal,
    );
  }

  traitsOf({ profile, login }: Account): Traits {
    const key = JSON.stringify([profile.imap.host, profile.imap.port, login]);
    const traits = this.#traits.get(key) ?? new Traits();
    this.#traits.set(key, traits);
    return traits;
  }

  close(): Promise<void> {
    return this.pool.close();
  }
}
