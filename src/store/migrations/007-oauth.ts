export const OAUTH = [
  'CREATE TABLE secrets (name TEXT PRIMARY KEY, secret TEXT NOT NULL)',
  `CREATE TABLE oauth_clients (
    id TEXT PRIMARY KEY,
    registration TEXT NOT NULL,
    created_at BIGINT NOT NULL
  )`,
  'CREATE INDEX oauth_clients_by_age ON oauth_clients (created_at, id)',
  `CREATE TABLE oauth_grants (
    hash TEXT PRIMARY KEY,
    client_id TEXT NOT NULL,
    person TEXT NOT NULL,
    terms TEXT NOT NULL,
    secret_hash TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL
  )`,
  'CREATE INDEX oauth_grants_by_person ON oauth_grants (person, expires_at)',
  'CREATE INDEX oauth_grants_by_client ON oauth_grants (client_id)',
  `CREATE TABLE sign_ins (
    hash TEXT PRIMARY KEY,
    payload TEXT NOT NULL,
    expires_at BIGINT NOT NULL
  )`,
  'CREATE INDEX sign_ins_by_expiry ON sign_ins (expires_at, hash)',
  `CREATE TABLE login_names (
    issuer TEXT NOT NULL,
    name TEXT NOT NULL,
    subject TEXT NOT NULL,
    PRIMARY KEY (issuer, name)
  )`,
];
