// What can go wrong on the wire, for all three protocols. No message holds a command's arguments.

export type ConnectionFailure =
  | 'unknown-host'
  | 'refused'
  | 'unreachable'
  | 'timeout'
  /** Ended by either side; `detail` holds the server's parting words, if it had any. */
  | 'closed'
  | 'certificate'
  | 'handshake'
  | 'starttls-missing'
  /** Bytes followed the STARTTLS reply, or the server greeted with PREAUTH in clear text. */
  | 'starttls-subverted';

/** The connection could not be made, or is gone. */
export class ConnectionError extends Error {
  override readonly name = 'ConnectionError';

  constructor(
    readonly reason: ConnectionFailure,
    /** The system's error code or the server's own words, which are untrusted. May be ''. */
    readonly detail: string = '',
    options?: ErrorOptions,
  ) {
    super(`Connection failed (${reason})${detail && `: ${detail}`}`, options);
  }
}

/** A server's refusal, as it gave it. */
export interface Refusal {
  /** `NO` or `BAD`; in SMTP the reply code, such as `550`. */
  readonly status: string;
  /** The upper-case response code, such as `NONEXISTENT`; in SMTP the enhanced status, such as `5.1.1`. */
  readonly code: string | undefined;
  /** The server's own words, which are untrusted. */
  readonly text: string;
}

/** The server refused a command. The connection is still usable. */
export class CommandError extends Error implements Refusal {
  override readonly name: string = 'CommandError';
  readonly status: string;
  readonly code: string | undefined;
  readonly text: string;

  constructor(
    readonly command: string,
    { status, code, text }: Refusal,
  ) {
    super(`${command} refused: ${status} ${code === undefined ? '' : `[${code}] `}${text}`);
    this.status = status;
    this.code = code;
    this.text = text;
  }
}

/**
 * `credential`: the name or secret is wrong, or access is switched off. `temporary`: an outage or a limit,
 * which says nothing about the secret. `mechanism`: the server takes no login of this kind.
 */
export type LoginFailure = 'credential' | 'temporary' | 'mechanism';

/** The server refused a login. Should its words echo the secret, that is masked. */
export class LoginError extends CommandError {
  override readonly name = 'LoginError';

  constructor(
    readonly reason: LoginFailure,
    refusal: Refusal,
  ) {
    super('Login', refusal);
  }
}

/** The server said something that the protocol does not allow. */
export class ProtocolError extends Error {
  override readonly name = 'ProtocolError';
}

/** The server's answer is past a stated limit on size or nesting. */
export class LimitError extends Error {
  override readonly name = 'LimitError';

  constructor(
    readonly what: string,
    readonly limit: number,
  ) {
    super(`${what} is over the limit of ${limit}`);
  }
}

/** A change was sent but never confirmed or refused. It may have happened, so look before repeating it. */
export class OutcomeUnknownError extends Error {
  override readonly name = 'OutcomeUnknownError';

  constructor(
    readonly command: string,
    cause: unknown,
  ) {
    super(`${command} was sent but not confirmed`, { cause });
  }
}

/** The command needs an extension that the server does not offer. Nothing was sent. */
export class UnsupportedError extends Error {
  override readonly name = 'UnsupportedError';

  constructor(readonly capability: string) {
    super(`The server does not offer ${capability}`);
  }
}
