export const LEDGER = [
  `CREATE TABLE sends (
    message_id TEXT NOT NULL,
    mailbox TEXT NOT NULL,
    started_at BIGINT NOT NULL,
    PRIMARY KEY (mailbox, message_id)
  )`,
];
