export const TOKENS = [
  `CREATE TABLE tokens (
    hash TEXT PRIMARY KEY,
    mailbox TEXT NOT NULL,
    caller TEXT NOT NULL,
    purpose TEXT NOT NULL,
    digest TEXT NOT NULL,
    payload TEXT,
    expires_at BIGINT NOT NULL,
    spent_as TEXT
  )`,
  'CREATE INDEX tokens_by_expiry ON tokens (expires_at)',
];
