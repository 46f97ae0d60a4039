import type { Account } from '../../accounts/account.js';
import { ConfigurationError } from '../../accounts/errors.js';
import type { Settings } from '../../accounts/settings.js';
import { audit, type Target } from '../audit/collect/audit.js';
import { renderReport } from '../audit/render.js';
import { ProgressBar } from '../progress.js';
import { requireServer, type Invocation } from '../settings/index.js';

/** Audits every configured mailbox, and exits with 1 if some part of one could not be. */
export async function run(invocation: Invocation): Promise<number> {
  requireServer(invocation);
  const { accounts, settings, extras } = invocation;
  if (accounts.length === 0) {
    throw new ConfigurationError(
      'There is no mailbox to audit. Set MAIL_USER and MAIL_PASSWORD, or run mail-mcp setup',
    );
  }
  const bar = new ProgressBar();
  const results = [];
  for (const account of accounts) {
    const report = await audit(targetOf(account, settings), (...progress) => bar.show(...progress));
    results.push({ account: account.label, login: account.login, report });
  }
  bar.clear();

  const output = extras.json
    ? JSON.stringify(
        results.map(({ report, ...who }) => Object.assign(who, report)),
        undefined,
        2,
      )
    : results.map(({ account, login, report }) => renderReport(`${account} (${login})`, report)).join('\n\n');
  process.stdout.write(`${output}\n`);
  return results.some(({ report }) => report.problems.length > 0) ? 1 : 0;
}

function targetOf(account: Account, { ca, timeout }: Settings): Target {
  const { imap, sieve, smtp } = account.profile;
  return {
    imap: { ...imap, ca, timeout },
    sieve: sieve && { ...sieve, ca, timeout },
    smtp: smtp && { ...smtp, ca, timeout },
    credential: () => account.credential(),
  };
}
