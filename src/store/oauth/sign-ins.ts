import type { Database } from '../database.js';
import { digestOf } from '../digest.js';

export const SIGN_IN_LIFETIME = 15 * 60_000;
/** Anyone may start one, so only the newest are kept. */
export const MAX_SIGN_INS = 5000;

/** Sign-ins whose browser is away at the issuer. */
export class SignIns<Payload> {
  constructor(private readonly database: Database) {}

  add(secret: string, payload: Payload): Promise<void> {
    return this.database.transaction('sign-ins', async (queries) => {
      const now = Date.now();
      await queries.run('DELETE FROM sign_ins WHERE expires_at <= ?', [now]);
      await queries.run(
        `DELETE FROM sign_ins WHERE hash IN (
           SELECT hash FROM sign_ins ORDER BY expires_at DESC LIMIT 100 OFFSET ${MAX_SIGN_INS - 1})`,
      );
      await queries.run('INSERT INTO sign_ins (hash, payload, expires_at) VALUES (?, ?, ?)', [
        digestOf(secret),
        JSON.stringify(payload),
        now + SIGN_IN_LIFETIME,
      ]);
    });
  }

  /** Works once. */
  async take(secret: string): Promise<Payload | undefined> {
    const hash = digestOf(secret);
    const [row] = await this.database.query<{ payload: string }>(
      'SELECT payload FROM sign_ins WHERE hash = ? AND expires_at > ?',
      [hash, Date.now()],
    );
    const isFirst = row && (await this.database.run('DELETE FROM sign_ins WHERE hash = ?', [hash])) > 0;
    return isFirst ? (JSON.parse(row.payload) as Payload) : undefined;
  }
}
