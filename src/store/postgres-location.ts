export interface PostgresAddress {
  /** A name, an IP address without brackets, or the directory of a Unix socket. */
  readonly host: string;
  readonly port: number;
  readonly user: string;
  readonly database: string;
  /** TLS always verifies the server: against `ca` if there is one, else against Node's roots. */
  readonly tls: false | { readonly ca: string | undefined };
}

/** A PostgreSQL database. However it is printed or serialized, its password does not show. */
export class PostgresLocation {
  readonly #password: string | undefined;

  constructor(
    readonly address: PostgresAddress,
    password: string | undefined,
  ) {
    this.#password = password;
  }

  revealPassword(): string | undefined {
    return this.#password;
  }

  toString(): string {
    const { host, port, user, database } = this.address;
    return `postgres://${user}@${host.includes(':') ? `[${host}]` : host}:${port}/${database}`;
  }
}
