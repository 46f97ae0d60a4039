import type { Account } from '../accounts/account.js';
import type { Audience } from './context.js';

export type Requirement =
  | 'mailbox'
  | 'writable'
  | 'sieve'
  | 'several-mailboxes'
  | 'stdio'
  | 'download-dir'
  | 'allow-bulk'
  | 'allow-send'
  | 'allowlist'
  | 'smtp';

const anyWritable = ({ caller }: Audience, test: (account: Account) => unknown): boolean =>
  caller.accounts.some((account) => !account.readOnly && test(account));

const IS_MET: Readonly<Record<Requirement, (audience: Audience) => boolean>> = {
  mailbox: ({ caller }) => caller.accounts.length > 0,
  writable: (audience) => !audience.settings.readOnly && anyWritable(audience, () => true),
  sieve: (audience) => anyWritable(audience, ({ profile }) => profile.sieve),
  'several-mailboxes': ({ caller }) => caller.accounts.length > 1,
  stdio: ({ caller }) => caller.transport === 'stdio',
  'download-dir': ({ settings }) => settings.downloadDir !== undefined,
  'allow-bulk': ({ settings }) => settings.allowBulk,
  'allow-send': ({ settings }) => settings.allowSend,
  allowlist: ({ settings }) => !settings.allowedRecipients.isEmpty,
  smtp: (audience) => anyWritable(audience, ({ profile }) => profile.smtp),
};

/** The first requirement that keeps a tool from this caller. Which tools exist depends on who asks. */
export function unmet(requirements: readonly Requirement[], audience: Audience): Requirement | undefined {
  return requirements.find((requirement) => !IS_MET[requirement](audience));
}
