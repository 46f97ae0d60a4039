import { DEFAULT_LABEL, type Account } from '../accounts/account.js';
import type { HeaderAccounts } from '../accounts/headers.js';

/** Who is calling: the one client on stdio, or one HTTP request. */
export class Caller {
  #chosen: Account | undefined;

  constructor(
    readonly transport: 'stdio' | 'http',
    readonly accounts: readonly Account[],
    /** Credentials that the caller sent and that made no account. */
    readonly refused: HeaderAccounts['refused'] = [],
  ) {}

  /** What an omitted `account` means. Never another mailbox in place of one whose credential was refused. */
  get defaultAccount(): Account | undefined {
    const [first, ...others] = this.accounts;
    const isObvious = first?.origin === 'configured' || (others.length === 0 && this.refused.length === 0);
    return (
      this.#chosen ??
      this.accounts.find(({ label }) => label === DEFAULT_LABEL) ??
      (isObvious ? first : undefined)
    );
  }

  chooseDefault(account: Account): void {
    this.#chosen = account;
  }

  /** By label, or else by an address or login that only one mailbox has. */
  find(name: string): Account | undefined {
    const wanted = name.trim().toLowerCase();
    const [named, ...others] = this.accounts.filter(({ address, login }) =>
      [address, login].some((each) => each?.toLowerCase() === wanted),
    );
    return this.accounts.find(({ label }) => label === wanted) ?? (others.length === 0 ? named : undefined);
  }
}
