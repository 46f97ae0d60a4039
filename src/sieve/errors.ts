export type SyntaxProblem =
  /** Past the limit on a script's size or nesting. */
  | 'limit'
  /** The text is not Sieve. */
  | 'grammar'
  /** Servers differ on where a comment ends, and one of the readings is not Sieve. */
  | 'ambiguous'
  /** Well formed, but a command or test is unknown, misplaced or given the wrong arguments. */
  | 'invalid';

/** A script that cannot be read. `reason` may quote a few characters of it. */
export class SieveSyntaxError extends Error {
  override readonly name = 'SieveSyntaxError';

  constructor(
    readonly problem: SyntaxProblem,
    readonly line: number,
    readonly reason: string,
  ) {
    super(`line ${line}: ${reason}`);
  }
}
