import { CommandError, type Refusal } from '../errors.js';

const TEMPORARY_CODES = new Set(['UNAVAILABLE', 'INUSE', 'LIMIT', 'SERVERBUG']);

/** For a throttling refusal that suggests no time, and the most that one may ask for. */
const USUAL_PAUSE = 30_000;
const LONGEST_PAUSE = 15 * 60_000;

/** The milliseconds to stay away for, if the refusal is a throttling one. */
export function requestedPause({ text }: Refusal): number | undefined {
  if (!/request is throttled/i.test(text)) return undefined;
  return Math.min(Number(/Backoff Time: (\d+)/i.exec(text)?.[1] ?? USUAL_PAUSE), LONGEST_PAUSE);
}

/** The login was accepted, but no mailbox stands behind it. */
export function isNotConnected({ text }: Refusal): boolean {
  return /authenticated but not connected/i.test(text);
}

/** Microsoft 365 says these two with a plain BAD, in answer to any command. They concern the whole account. */
export function isAccountTrouble(refusal: Refusal): boolean {
  return requestedPause(refusal) !== undefined || isNotConnected(refusal);
}

/** Whether a refusal is an outage or a limit, and so says nothing about the request (RFC 5530). */
export function isTemporary(refusal: Refusal): boolean {
  return TEMPORARY_CODES.has(refusal.code ?? '') || isAccountTrouble(refusal);
}

/** Gives a refusal as a value, for a command that is allowed to fail. Any other error is thrown. */
export async function orRefusal<T>(command: Promise<T>): Promise<T | CommandError> {
  try {
    return await command;
  } catch (error) {
    if (error instanceof CommandError) return error;
    throw error;
  }
}
