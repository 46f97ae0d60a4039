export const COUNTERS = [
  `CREATE TABLE reservations (
    id TEXT PRIMARY KEY,
    mailbox TEXT NOT NULL,
    counter TEXT NOT NULL,
    amount INTEGER NOT NULL,
    made_at BIGINT NOT NULL
  )`,
  'CREATE INDEX reservations_by_counter ON reservations (mailbox, counter, made_at)',
  'CREATE INDEX reservations_by_age ON reservations (made_at)',
];
