import {
  CommandError,
  ConnectionError,
  LimitError,
  OutcomeUnknownError,
  ProtocolError,
  type Refusal,
  UnsupportedError,
} from '../../protocol/errors.js';
import type { Audience } from '../context.js';
import { cleanLine } from '../render/untrusted.js';
import { connectionWords } from '../wording/connection.js';

/** A server's own words, shortened and marked as its own. */
export function quoteServer(
  { code, text }: Pick<Refusal, 'code' | 'text'>,
  audience: Audience,
  as: 'serverSaid' | 'details' = 'serverSaid',
): string {
  const said = cleanLine(`${code === undefined ? '' : `[${code}] `}${text}`).replaceAll('"', "'");
  return said && audience.words(connectionWords)[as](said);
}

/** Failures on a connection that was already logged in. */
export function explainConnection(error: unknown, audience: Audience): string | undefined {
  const words = audience.words(connectionWords);
  if (error instanceof OutcomeUnknownError) return words.outcomeUnknown;
  if (error instanceof CommandError)
    return `${words.refused(error.command)} ${quoteServer(error, audience)}`.trim();
  if (error instanceof UnsupportedError) return words.unsupported(error.capability);
  if (error instanceof ProtocolError) return words.garbled;
  if (error instanceof LimitError) return words.overLimit(error.what, error.limit);
  if (!(error instanceof ConnectionError)) return undefined;
  if (error.reason === 'timeout') return words.timedOut(audience.settings.timeout / 1000);
  return `${words.lost} ${quoteServer({ code: undefined, text: error.detail }, audience)}`.trim();
}
