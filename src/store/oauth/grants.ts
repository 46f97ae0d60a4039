import { randomBytes } from 'node:crypto';
import type { Database, Queries } from '../database.js';
import { digestOf } from '../digest.js';

const DAY = 24 * 60 * 60_000;
const CODE_LIFETIME = 5 * 60_000;
const IDLE_LIFETIME = 30 * DAY;
/** The issuer is asked only at sign-in, so this is how long an account that it has closed can stay in use. */
const LIFETIME = 90 * DAY;
export const MAX_GRANTS_PER_PERSON = 100;

/** What a person agreed to. */
export interface Terms {
  readonly clientId: string;
  /** The issuer, and its lasting id for the person. */
  readonly person: string;
  readonly scopes: readonly string[];
  readonly resource: string;
  readonly redirectUri: string;
  readonly codeChallenge: string;
}

type Kind = 'code' | 'refresh';

interface Row {
  readonly terms: string;
  readonly secret_hash: string;
  readonly created_at: number;
}

/**
 * One row for each sign-in of a client. Its code and each refresh token are `GRANT.SECRET`, and the row knows only
 * the newest secret: a known grant with any other secret is a reuse (RFC 9700 §4.14.2). Both halves are stored hashed.
 */
export class Grants {
  constructor(private readonly database: Database) {}

  /** Gives the authorization code. */
  async open(terms: Terms): Promise<string> {
    const id = random();
    const code = `${id}.${random()}`;
    await this.database.transaction('oauth-grants', async (queries) => {
      const now = Date.now();
      await queries.run('DELETE FROM oauth_grants WHERE expires_at <= ?', [now]);
      await queries.run(
        `DELETE FROM oauth_grants WHERE hash IN (
           SELECT hash FROM oauth_grants WHERE person = ?
           ORDER BY expires_at DESC LIMIT 100 OFFSET ${MAX_GRANTS_PER_PERSON - 1})`,
        [terms.person],
      );
      await queries.run(
        `INSERT INTO oauth_grants (hash, client_id, person, terms, secret_hash, created_at, expires_at)
         VALUES (?, ?, ?, ?, ?, ?, ?)`,
        [
          digestOf(id),
          terms.clientId,
          terms.person,
          JSON.stringify(terms),
          digestOf(['code', code]),
          now,
          now + CODE_LIFETIME,
        ],
      );
    });
    return code;
  }

  /** The terms of a grant that has neither expired nor been revoked. */
  async find(id: string): Promise<Terms | undefined> {
    const row = await liveRow(this.database, id);
    return row && (JSON.parse(row.terms) as Terms);
  }

  /** Spends a code or a refresh token and gives the next refresh token. A reuse gives none, and revokes the grant. */
  rotate(kind: Kind, token: string): Promise<string | undefined> {
    const id = grantOf(token);
    return this.database.transaction('oauth-grants', async (queries) => {
      const row = await liveRow(queries, id);
      if (row?.secret_hash !== digestOf([kind, token])) {
        await remove(queries, id);
        return undefined;
      }
      const next = `${id}.${random()}`;
      await queries.run('UPDATE oauth_grants SET secret_hash = ?, expires_at = ? WHERE hash = ?', [
        digestOf(['refresh', next]),
        Math.min(Date.now() + IDLE_LIFETIME, row.created_at + LIFETIME),
        digestOf(id),
      ]);
      return next;
    });
  }

  revoke(id: string): Promise<void> {
    return remove(this.database, id);
  }

  /** Revokes every grant whose terms no longer hold. */
  async revokeWhere(isVoid: (terms: Terms) => Promise<boolean>): Promise<void> {
    const rows = await this.database.query<{ hash: string; terms: string }>(
      'SELECT hash, terms FROM oauth_grants',
    );
    for (const { hash, terms } of rows) {
      if (await isVoid(JSON.parse(terms) as Terms)) {
        await this.database.run('DELETE FROM oauth_grants WHERE hash = ?', [hash]);
      }
    }
  }
}

/** The id of the grant that a code or a refresh token claims to be from. */
export function grantOf(token: string): string {
  return token.split('.', 1)[0] ?? '';
}

async function liveRow(queries: Queries, id: string): Promise<Row | undefined> {
  const [row] = await queries.query<Row>(
    'SELECT terms, secret_hash, created_at FROM oauth_grants WHERE hash = ? AND expires_at > ?',
    [digestOf(id), Date.now()],
  );
  return row;
}

async function remove(queries: Queries, id: string): Promise<void> {
  await queries.run('DELETE FROM oauth_grants WHERE hash = ?', [digestOf(id)]);
}

function random(): string {
  return randomBytes(24).toString('base64url');
}
