import type { Credential, Endpoint } from '../protocol/types.js';

/** A mail server that the administrator declared. Credentials can only name one of these. */
export interface Profile {
  readonly name: string;
  readonly imap: Endpoint;
  readonly smtp?: Endpoint;
  readonly sieve?: Endpoint;
  /** Makes an address from a bare login. */
  readonly domain?: string;
}

/** One mailbox that a caller may use. The secret is behind a function so that no log of this can hold it. */
export interface Account {
  /** What the `account` argument of a tool names. Lower case. */
  readonly label: string;
  readonly profile: Profile;
  readonly login: string;
  /** Unknown where the login is no address and nothing declares one. */
  readonly address: string | undefined;
  readonly aliases: readonly string[];
  readonly displayName: string | undefined;
  readonly readOnly: boolean;
  /** `configured` by the administrator, or brought by an HTTP caller in a `header`. */
  readonly origin: 'configured' | 'header';
  /** Finds the secret, which may mean running a command or refreshing a token. */
  credential(): Promise<Credential>;
}
