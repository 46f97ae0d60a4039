import type { Account } from '../accounts/account.js';
import { ConfigurationError } from '../accounts/errors.js';

/** The account with this label, or else with this address. */
export function findAccount(name: string, accounts: readonly Account[]): Account | undefined {
  const wanted = name.toLowerCase();
  return (
    accounts.find(({ label }) => label === wanted) ??
    accounts.find(({ address }) => address?.toLowerCase() === wanted)
  );
}

export function accountNamed(name: string, accounts: readonly Account[]): Account {
  const account = findAccount(name, accounts);
  if (account) return account;
  const labels = accounts.map(({ label }) => label).join(', ') || 'none';
  throw new ConfigurationError(`No account has that label or address (configured: ${labels})`);
}

export function accountsNamed(names: readonly string[], accounts: readonly Account[]): Account[] {
  if (names.length > 0) return [...new Set(names.map((name) => accountNamed(name, accounts)))];
  const labels = accounts.map(({ label }) => label).join(', ') || 'none';
  throw new ConfigurationError(`name the mailboxes. The configured ones are: ${labels}`);
}
