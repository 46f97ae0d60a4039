export const APPROVALS = [
  `CREATE TABLE approvals (
    id TEXT PRIMARY KEY,
    mailbox TEXT NOT NULL,
    caller TEXT NOT NULL,
    asked_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    state TEXT NOT NULL,
    content_hash TEXT NOT NULL,
    key_hash TEXT,
    summary TEXT,
    decided_by TEXT,
    message_id TEXT
  )`,
  'CREATE INDEX approvals_by_mailbox ON approvals (mailbox, asked_at)',
  'CREATE INDEX approvals_by_expiry ON approvals (expires_at)',
];
