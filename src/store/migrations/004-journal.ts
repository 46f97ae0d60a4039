export const JOURNAL = [
  `CREATE TABLE changes (
    id TEXT PRIMARY KEY,
    mailbox TEXT NOT NULL,
    caller TEXT NOT NULL,
    started_at BIGINT NOT NULL,
    state TEXT NOT NULL,
    summary TEXT NOT NULL
  )`,
  'CREATE INDEX changes_by_caller ON changes (mailbox, caller, started_at)',
  'CREATE INDEX changes_by_age ON changes (started_at)',
  `CREATE TABLE change_batches (
    change_id TEXT NOT NULL,
    ordinal INTEGER NOT NULL,
    batch TEXT NOT NULL,
    PRIMARY KEY (change_id, ordinal)
  )`,
  `CREATE TABLE turns (
    mailbox TEXT PRIMARY KEY,
    holder TEXT NOT NULL,
    lapses_at BIGINT NOT NULL
  )`,
];
