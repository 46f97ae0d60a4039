import type { Account } from '../../accounts/account.js';
import { ConfigurationError, SecretError } from '../../accounts/errors.js';
import type { Settings } from '../../accounts/settings.js';
import { audit, type Target } from '../audit/collect/audit.js';
import { renderReport } from '../audit/render.js';
import { adviseOnSecret } from '../doctor/advice.js';
import { accountNamed } from '../named-account.js';
import { ProgressBar } from '../progress.js';
import { requireServer, type Invocation } from '../settings/index.js';
import { widthOf } from '../wrap.js';

/** Audits every configured mailbox, or the one named, and exits with 1 if some part of one could not be. */
export async function run(invocation: Invocation): Promise<number> {
  requireServer(invocation);
  const {
    accounts,
    settings,
    extras,
    positionals: [, name],
  } = invocation;
  if (accounts.length === 0) {
    throw new ConfigurationError(
      'There is no mailbox to audit. Set MAIL_USER and MAIL_PASSWORD, or run mail-mcp setup',
    );
  }
  const bar = new ProgressBar();
  const results = [];
  for (const account of name === undefined ? accounts : [accountNamed(name, accounts)]) {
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
    : results
        .map(({ account, login, report }) =>
          renderReport(
            account === login ? account : `${account} (${login})`,
            report,
            widthOf(process.stdout),
          ),
        )
        .join('\n\n');
  process.stdout.write(`${output}\n`);
  return results.some(({ report }) => report.problems.length > 0) ? 1 : 0;
}

function targetOf(account: Account, { ca, timeout }: Settings): Target {
  const { imap, sieve, smtp } = account.profile;
  return {
    imap: { ...imap, ca, timeout },
    sieve: sieve && { ...sieve, ca, timeout },
    smtp: smtp && { ...smtp, ca, timeout },
    credential: () =>
      account.credential().catch((error: unknown) => {
        throw error instanceof SecretError ? new Error(adviseOnSecret(error)) : error;
      }),
  };
}
