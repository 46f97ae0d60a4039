export const KEYS = [
  `CREATE TABLE agent_keys (
    name TEXT PRIMARY KEY,
    id TEXT NOT NULL,
    hash TEXT NOT NULL UNIQUE,
    mailboxes TEXT NOT NULL,
    scopes TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT
  )`,
  `CREATE TABLE request_rates (
    caller TEXT PRIMARY KEY,
    started_at BIGINT NOT NULL,
    used INTEGER NOT NULL
  )`,
];
