// What the file grants a person, as an [[oauth.login]] or as a [[matrix.owner]].
import type { Account } from '../account.js';
import { ConfigurationError } from '../errors.js';
import { type AccessScope, parseScopes } from '../scopes.js';
import { splitList, type Table } from './table.js';

export interface Access {
  /** Labels of configured mailboxes. */
  readonly accounts: readonly string[];
  readonly scopes: readonly AccessScope[];
}

export function accessIn(table: Table, defaultScopes: AccessScope[]): Access {
  const accounts = table.list('accounts', splitList)?.map((label) => label.toLowerCase()) ?? [];
  if (accounts.length === 0) table.fail('accounts', 'name at least one mailbox by its label');
  const scopes = table.list('scopes', splitList) ?? defaultScopes;
  return { accounts: [...new Set(accounts)], scopes: table.at('scopes', () => parseScopes(scopes)) };
}

/** Refuses a label that no account has. `holder` names the entry in the file. */
export function checkAccess(holder: string, access: Access, accounts: readonly Account[]): void {
  const labels = accounts.map(({ label }) => label);
  const unknown = access.accounts.find((label) => !labels.includes(label));
  if (unknown === undefined) return;
  throw new ConfigurationError(
    `The ${holder} names the account "${unknown}". The configured ones are: ${labels.join(', ') || 'none'}`,
  );
}
