export type StoreProblem =
  | { readonly kind: 'unavailable'; readonly detail: string }
  | { readonly kind: 'newer-schema'; readonly found: number; readonly known: number };

/** The state could not be opened, read or written. */
export class StoreError extends Error {
  override readonly name = 'StoreError';

  constructor(readonly problem: StoreProblem) {
    super(
      problem.kind === 'unavailable'
        ? `The state cannot be used: ${problem.detail}`
        : `The state has schema ${problem.found}, and this version knows only ${problem.known}`,
    );
  }
}

/** `unknown` also stands for a token that belongs to another purpose, mailbox or caller. */
export class TokenError extends Error {
  override readonly name = 'TokenError';

  constructor(readonly reason: 'unknown' | 'expired' | 'used' | 'changed') {
    super(`The confirm token was refused: ${reason}`);
  }
}

export class RateLimitError extends Error {
  override readonly name = 'RateLimitError';

  constructor(
    readonly counter: string,
    readonly limit: number,
    readonly used: number,
    /** When the amount will fit. Undefined if it is over the limit by itself. */
    readonly retryAt: number | undefined,
  ) {
    super(`The hourly limit on ${counter} is ${limit}, and ${used} are used`);
  }
}
