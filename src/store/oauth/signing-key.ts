import { randomBytes } from 'node:crypto';
import type { Database } from '../database.js';

/** Made by the first process that asks, so that restarts and replicas agree on it. */
export function signingKey(database: Database): Promise<Buffer> {
  return database.transaction('secrets', async (queries) => {
    const [row] = await queries.query<{ secret: string }>(
      "SELECT secret FROM secrets WHERE name = 'signing'",
    );
    const secret = row?.secret ?? randomBytes(32).toString('hex');
    if (!row) await queries.run("INSERT INTO secrets (name, secret) VALUES ('signing', ?)", [secret]);
    return Buffer.from(secret, 'hex');
  });
}
