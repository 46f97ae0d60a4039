export const LEDGER = [
  `CREATE TABLE sends (
    mailbox TEXT NOT NULL,
    message_id TEXT NOT NULL,
    started_at BIGINT NOT NULL,
    sender TEXT NOT NULL,
    recipients TEXT NOT NULL,
    subject TEXT NOT NULL,
    content_hash TEXT NOT NULL,
    recipients_hash TEXT NOT NULL,
    key_hash TEXT,
    outcome TEXT NOT NULL,
    filed_by TEXT,
    PRIMARY KEY (mailbox, message_id)
  )`,
  'CREATE INDEX sends_by_mailbox ON sends (mailbox, started_at)',
  'CREATE INDEX sends_by_recipients ON sends (mailbox, recipients_hash, started_at)',
  'CREATE INDEX sends_by_key ON sends (mailbox, key_hash)',
  'CREATE INDEX sends_by_age ON sends (started_at)',
];
