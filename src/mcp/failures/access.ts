import { ConfigurationError, SecretError } from '../../accounts/errors.js';
import { AccessError, type Service } from '../../mailbox/errors.js';
import { ConnectionError, LoginError } from '../../protocol/errors.js';
import type { Audience } from '../context.js';
import { formatEndpoint } from '../render/format.js';
import { cleanLine } from '../render/untrusted.js';
import { accessWords } from '../wording/access.js';
import { tokenRefusals } from '../wording/oauth.js';
import { providerHints } from '../wording/providers.js';
import { quoteServer } from './connection.js';

export const SERVICE_NAMES: Readonly<Record<Service, string>> = {
  imap: 'IMAP',
  sieve: 'ManageSieve',
  smtp: 'SMTP',
};

/** Failures before there is a logged-in connection. */
export function explainAccess(error: unknown, audience: Audience): string | undefined {
  const words = audience.words(accessWords);
  if (error instanceof SecretError) return words.secret[error.reason](error.detail);
  // Its paths and keys are the administrator's business, not a remote caller's.
  if (error instanceof ConfigurationError)
    return words.configuration(audience.caller.transport === 'stdio' ? error.message : '');
  if (!(error instanceof AccessError)) return undefined;

  const { cause } = error;
  const server = `${SERVICE_NAMES[error.service]} ${formatEndpoint(error.endpoint)}`;
  if (cause instanceof LoginError) return explainLogin(error, cause, server, audience);
  if (cause instanceof ConnectionError) {
    return `${words.cannotConnect(server, cleanLine(cause.detail))} ${words.because[cause.reason]}`;
  }
  return explainAccess(cause, audience) ?? `${words.cannotConnect(server, '')} ${words.wrongProtocol}`;
}

function explainLogin(
  { account, retryAt }: AccessError,
  cause: LoginError,
  server: string,
  audience: Audience,
): string {
  const words = audience.words(accessWords);
  const { provider } = account.profile;
  const seconds = Math.ceil(((retryAt ?? 0) - Date.now()) / 1000);
  const sentences = [
    (account.oauth ? { ...words.login, ...audience.words(tokenRefusals) } : words.login)[cause.reason](
      server,
      cleanLine(account.login),
    ),
    provider && !account.oauth && cause.reason !== 'temporary' && audience.words(providerHints)[provider],
    seconds > 0 && words.paused(seconds),
    // Where no mechanism fits, no login is sent, and the words are the protocol client's.
    quoteServer(cause, audience, cause.reason === 'mechanism' ? 'details' : 'serverSaid'),
  ];
  return sentences.filter(Boolean).join(' ');
}
