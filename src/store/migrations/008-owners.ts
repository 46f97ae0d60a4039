export const OWNERS = [
  `CREATE TABLE owner_sessions (
    hash TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    owner TEXT NOT NULL,
    expires_at BIGINT NOT NULL
  )`,
  'CREATE INDEX owner_sessions_by_expiry ON owner_sessions (expires_at)',
  `CREATE TABLE matrix_bots (
    bot TEXT PRIMARY KEY,
    holder TEXT NOT NULL,
    held_until BIGINT NOT NULL,
    sync_token TEXT
  )`,
  `CREATE TABLE matrix_rooms (
    bot TEXT NOT NULL,
    owner TEXT NOT NULL,
    id TEXT NOT NULL,
    membership TEXT NOT NULL,
    PRIMARY KEY (bot, owner)
  )`,
  `CREATE TABLE matrix_announcements (
    room TEXT NOT NULL,
    approval_id TEXT NOT NULL,
    event_id TEXT NOT NULL,
    complete INTEGER NOT NULL,
    made_at BIGINT NOT NULL,
    PRIMARY KEY (room, approval_id)
  )`,
  'CREATE INDEX matrix_announcements_by_age ON matrix_announcements (made_at)',
];
