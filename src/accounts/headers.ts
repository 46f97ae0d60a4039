import { type Account, accountWithPassword, DEFAULT_LABEL } from './account.js';
import { type CredentialRefusal, decodeHeaderBytes, parseCredential } from './credential.js';
import type { Settings } from './settings.js';

const MAX_ACCOUNTS = 16;
const LABEL = /^[\w.-]{1,64}$/;

type Headers = Readonly<Record<string, string | readonly string[] | undefined>>;

export interface HeaderAccounts {
  readonly accounts: Account[];
  readonly refused: { readonly label: string; readonly reason: CredentialRefusal }[];
  /** Whether the caller sent any credential. One who did never gets the configured mailboxes. */
  readonly offered: boolean;
}

/** The mailboxes that a request brings. Pass `headersDistinct`: `headers` joins or drops repeated ones. */
export function accountsFromHeaders(headers: Headers, settings: Settings): HeaderAccounts {
  const offers = offersIn(headers, settings);
  const result: HeaderAccounts = { accounts: [], refused: [], offered: offers.size > 0 };
  for (const [label, values] of offers) {
    const account =
      result.accounts.length < MAX_ACCOUNTS ? accountOf(label, values, settings) : 'too-many-accounts';
    if (typeof account !== 'string') result.accounts.push(account);
    else result.refused.push({ label: LABEL.test(label) ? label : '?', reason: account });
  }
  return result;
}

/** The values under each label, the main header's first. A blank header is a slot that its user left empty. */
function offersIn(headers: Headers, settings: Settings): Map<string, string[]> {
  if (settings.mcpAuthHeader === undefined) return new Map();
  const main = settings.mcpAuthHeader.toLowerCase();
  const prefix = settings.mcpAccountHeaderPrefix.toLowerCase();
  const offers = new Map<string, string[]>([[DEFAULT_LABEL, []]]);
  for (const [written, value = []] of Object.entries(headers)) {
    const name = written.toLowerCase();
    if (name !== main && !(prefix && name.startsWith(prefix))) continue;
    const label = name === main ? DEFAULT_LABEL : name.slice(prefix.length);
    const values = [value].flat().filter((each) => each.trim() !== '');
    offers.set(label, [...(offers.get(label) ?? []), ...values]);
  }
  return new Map([...offers].filter(([, values]) => values.length > 0));
}

function accountOf(
  label: string,
  values: readonly string[],
  settings: Settings,
): Account | CredentialRefusal {
  const [value = '', ...others] = values;
  if (!LABEL.test(label)) return 'bad-label';
  if (others.length > 0) return 'duplicate-label';
  // Node gives each byte of a header as one character.
  const credential = parseCredential(decodeHeaderBytes(Buffer.from(value, 'latin1')), settings);
  if (typeof credential === 'string') return credential;
  const { profile, login, password } = credential;
  const { readOnly, folderPolicy } = settings;
  return accountWithPassword({ label, profile, login, readOnly, origin: 'header', folderPolicy }, password);
}
