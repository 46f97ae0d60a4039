// What the examples share: where to connect and as whom, from the environment.
import { readFileSync } from 'node:fs';

const { MAIL_HOST, MAIL_PORT, MAIL_CA_FILE, MAIL_USER, MAIL_PASSWORD } = process.env;
if (!MAIL_HOST || !MAIL_USER || !MAIL_PASSWORD) {
  console.error('Set MAIL_HOST, MAIL_USER and MAIL_PASSWORD, and if need be MAIL_PORT and MAIL_CA_FILE.');
  process.exit(2);
}

export const server = {
  host: MAIL_HOST,
  port: MAIL_PORT ? Number(MAIL_PORT) : undefined,
  ca: MAIL_CA_FILE ? readFileSync(MAIL_CA_FILE, 'utf8') : undefined,
};
export const credential = { user: MAIL_USER, password: MAIL_PASSWORD };
