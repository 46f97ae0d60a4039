import { randomBytes } from 'node:crypto';
import { digestOf } from './digest.js';
import { TokenError } from './errors.js';
import type { Scope } from './scope.js';

export const TOKEN_LIFETIME = 10 * 60_000;

/** An old token is kept a while, so that its refusal can say why. */
const KEPT_AFTER_EXPIRY = 60 * 60_000;

/** What a token confirms. */
export interface Binding {
  readonly purpose: string;
  readonly digest: string;
}

interface Row {
  readonly digest: string;
  readonly payload: string | null;
  readonly expires_at: number;
  readonly spent_as: 'used' | 'changed' | null;
}

/** Single-use tokens that tie a confirmation to its preview. Only their hashes are stored. */
export class Tokens {
  constructor(
    private readonly scope: Scope,
    private readonly caller: string,
  ) {}

  /** `payload` is stored as JSON, and `redeem` gives it back. */
  async issue({ purpose, digest }: Binding, payload?: unknown): Promise<string> {
    const token = randomBytes(16).toString('hex');
    const json = payload === undefined ? null : JSON.stringify(payload);
    await this.scope.locked(async (scope) => {
      const now = Date.now();
      await scope.run('DELETE FROM tokens WHERE expires_at < ?', [now - KEPT_AFTER_EXPIRY]);
      await scope.run(
        `INSERT INTO tokens (hash, mailbox, caller, purpose, digest, payload, expires_at)
         VALUES (?, ?, ?, ?, ?, ?, ?)`,
        [digestOf(token), scope.mailbox, this.caller, purpose, digest, json, now + TOKEN_LIFETIME],
      );
    });
    return token;
  }

  /** Spends a token and gives its payload, or throws a TokenError. Another digest voids the token. */
  async redeem<Payload = undefined>(token: string, { purpose, digest }: Binding): Promise<Payload> {
    const hash = digestOf(token.trim());
    const row = await this.scope.locked(async (scope) => {
      const [found] = await scope.query<Row>(
        `SELECT digest, payload, expires_at, spent_as FROM tokens
         WHERE hash = ? AND mailbox = ? AND caller = ? AND purpose = ?`,
        [hash, scope.mailbox, this.caller, purpose],
      );
      if (!found) throw new TokenError('unknown');
      if (found.spent_as) throw new TokenError(found.spent_as);
      if (found.expires_at <= Date.now()) throw new TokenError('expired');
      const spentAs = found.digest === digest ? 'used' : 'changed';
      await scope.run('UPDATE tokens SET spent_as = ?, payload = NULL WHERE hash = ?', [spentAs, hash]);
      return found;
    });
    // Thrown out here, where it cannot roll the voiding back.
    if (row.digest !== digest) throw new TokenError('changed');
    return (row.payload === null ? undefined : JSON.parse(row.payload)) as Payload;
  }
}
