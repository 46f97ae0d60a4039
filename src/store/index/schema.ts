// One folder's index. It can always be built again from the server, so a new format needs no migration.

export const FORMAT = 1;

export const TEXT_COLUMNS = ['sender', 'recipients', 'subject', 'list_id', 'message_id', 'body'] as const;
export type TextColumn = (typeof TEXT_COLUMNS)[number];

/** What has become of a message's attached documents. A message with none has them all `read`. */
export const DOCUMENTS = { read: 0, pending: 1, unreadable: 2 } as const;

/** Trigrams find substrings in any script. The text comes folded, and is not kept beside them. */
const TRIGRAMS = `content = '', contentless_delete = 1, tokenize = 'trigram case_sensitive 1'`;

export const SCHEMA = `
  CREATE TABLE folder (
    -- The UIDs in messages, as IMAP writes a set. Every search needs them all.
    covered TEXT NOT NULL,
    -- No message with a lower UID is missing.
    complete_below INTEGER NOT NULL,
    -- Since when the trigrams of removed messages have been waiting to be erased.
    littered_since INTEGER
  );
  INSERT INTO folder VALUES ('', 0, NULL);

  CREATE TABLE messages (
    uid INTEGER PRIMARY KEY,
    arrived INTEGER NOT NULL,
    has_attachment INTEGER NOT NULL,
    -- Some of its text lay past a limit.
    cut INTEGER NOT NULL,
    documents INTEGER NOT NULL,
    -- The numbers of the parts that a reader will want first, with spaces between.
    body_parts TEXT NOT NULL
  );
  CREATE INDEX messages_cut ON messages (uid) WHERE cut;
  CREATE INDEX messages_with_unread_documents ON messages (documents) WHERE documents > 0;

  -- Hashes of the message ids that tie a message to others.
  CREATE TABLE links (id INTEGER NOT NULL, uid INTEGER NOT NULL, PRIMARY KEY (id, uid)) WITHOUT ROWID;
  CREATE INDEX links_by_uid ON links (uid);

  CREATE VIRTUAL TABLE texts USING fts5 (${TEXT_COLUMNS.join(', ')}, ${TRIGRAMS});
  CREATE VIRTUAL TABLE documents USING fts5 (text, ${TRIGRAMS});

  PRAGMA user_version = ${FORMAT};
`;
