export type ComposeFailure =
  | 'line-break'
  | 'control-character'
  /** An address holds `=?…?=`, which some software decodes and some does not. */
  | 'encoded-word'
  /** It could be read as more than one list of recipients, or routed to another host than it shows. */
  | 'ambiguous'
  | 'too-long'
  /** Not an address, media type, message id, date or time zone. */
  | 'malformed';

/** A value cannot be written into a message. It is refused and never repaired, since mail would go astray. */
export class ComposeError extends Error {
  override readonly name = 'ComposeError';

  constructor(
    /** The property that holds the value, such as `subject`, `to` or `attachments.filename`. */
    readonly field: string,
    readonly reason: ComposeFailure,
  ) {
    super(`Cannot write ${field} (${reason})`);
  }
}

/** Refuses what would end a header's line, or hide in it. A tab is an ordinary blank. */
export function assertOneLine(field: string, text: string): void {
  if (/[\r\n\v\f\x85\u2028\u2029]/.test(text)) throw new ComposeError(field, 'line-break');
  if (/(?!\t)\p{Cc}/u.test(text)) throw new ComposeError(field, 'control-character');
}
