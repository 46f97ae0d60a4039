import type { Database } from './database.js';
import { StoreError } from './errors.js';
import { MIGRATIONS } from './migrations/index.js';

/** Brings the schema up to date in one transaction, so any number of processes may try at once. */
export function migrate(database: Database): Promise<void> {
  return database.transaction('schema', async (queries) => {
    await queries.run('CREATE TABLE IF NOT EXISTS migrations (version INTEGER PRIMARY KEY)');
    const [row] = await queries.query<{ version: number | null }>(
      'SELECT MAX(version) AS version FROM migrations',
    );
    const found = row?.version ?? 0;
    const known = MIGRATIONS.length;
    if (found > known) throw new StoreError({ kind: 'newer-schema', found, known });

    for (const [index, statements] of MIGRATIONS.slice(found).entries()) {
      for (const statement of statements) await queries.run(statement);
      await queries.run('INSERT INTO migrations (version) VALUES (?)', [found + index + 1]);
    }
  });
}
