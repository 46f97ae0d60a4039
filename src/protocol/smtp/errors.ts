import type { Refusal } from '../errors.js';

export type Obstacle =
  /** `detail` is an address that cannot stand in an envelope. */
  | 'address'
  | 'no-recipients'
  /** The message is empty or holds a NUL, or its header is huge or holds a lone CR; `detail` says which. */
  | 'content'
  /** `detail` gives the message's size and the server's limit. */
  | 'too-large'
  /** An address or a header is not ASCII, and the server lacks SMTPUTF8. */
  | 'needs-smtputf8'
  /** The body is not ASCII, and the server lacks 8BITMIME. */
  | 'needs-8bitmime';

/** The message cannot go as it is. The server has heard nothing of it. */
export class UnsendableError extends Error {
  override readonly name = 'UnsendableError';

  constructor(
    readonly reason: Obstacle,
    readonly detail: string = '',
  ) {
    super(`The message cannot be sent (${reason})${detail && `: ${JSON.stringify(detail)}`}`);
  }
}

export interface RefusedRecipient extends Refusal {
  /** As the caller wrote it. */
  readonly address: string;
}

/** The server refused at least one recipient, so the message went to nobody. */
export class RecipientsRefusedError extends Error {
  override readonly name = 'RecipientsRefusedError';

  constructor(readonly refused: readonly RefusedRecipient[]) {
    const reasons = refused.map(({ address, status, text }) => `${address} (${status} ${text})`);
    super(`Recipients refused: ${reasons.join('; ')}`);
  }
}
