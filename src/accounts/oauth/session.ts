import { SecretError } from '../errors.js';
import type { OAuthClient } from './issuers.js';
import type { Refresher } from './refresher.js';

/** A token is renewed this long before it ends, or half-way through a shorter life. */
const MARGIN = 5 * 60_000;

/** One account's access token. Callers share a renewal, which no cancelled call can interrupt. */
export class OAuthSession {
  #token: { readonly value: string; readonly renewAt: number; readonly expiresAt: number } | undefined;
  #renewal: Promise<string> | undefined;
  #refresher: Promise<Refresher> | undefined;

  constructor(
    readonly client: OAuthClient,
    /** Loads the code for HTTP and locking, which a server with only passwords never needs. */
    private readonly load: () => Promise<Refresher>,
  ) {}

  refresher(): Promise<Refresher> {
    return (this.#refresher ??= this.load());
  }

  async accessToken(): Promise<string> {
    if (this.#token && Date.now() < this.#token.renewAt) return this.#token.value;
    return (this.#renewal ??= this.#renew().finally(() => (this.#renewal = undefined)));
  }

  forget(): void {
    this.#token = undefined;
  }

  async #renew(): Promise<string> {
    const asked = Date.now();
    try {
      const { accessToken: value, lifetime } = await (await this.refresher()).refresh();
      const expiresAt = asked + lifetime;
      this.#token = { value, expiresAt, renewAt: expiresAt - Math.min(MARGIN, lifetime / 2) };
      return value;
    } catch (error) {
      const outage = error instanceof SecretError && error.reason === 'oauth-unreachable';
      if (!outage || !this.#token || Date.now() >= this.#token.expiresAt) throw error;
      // The token is good for what is left of its life, and no call until then need wait for the issuer.
      this.#token = { ...this.#token, renewAt: this.#token.expiresAt };
      return this.#token.value;
    }
  }
}
