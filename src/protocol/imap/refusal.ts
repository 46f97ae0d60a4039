import { CommandError, type Refusal } from '../errors.js';

const TEMPORARY_CODES = new Set(['UNAVAILABLE', 'INUSE', 'LIMIT', 'SERVERBUG']);

/** Microsoft 365 says these two with a plain BAD, in answer to any command. They concern the whole account. */
export function isAccountTrouble({ text }: Refusal): boolean {
  return /request is throttled|authenticated but not connected/i.test(text);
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
