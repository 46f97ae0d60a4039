// What the scenarios for search, threads, triage and attachments share.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startFakeImap } from '../../fakes/imap/index.js';
import { createMailbox } from '../../support/mailbox.js';
import { scratchDirectory, startMcp } from '../../support/mcp.js';

const FENCES = /^--- BEGIN UNTRUSTED (\w+): .* ---\n([^]*?)\n--- END UNTRUSTED \1 ---$/gm;

/** What stands inside each of an answer's fences. */
export const fences = (answer) => [...answer.matchAll(FENCES)].map((match) => match[2]);
export const ownWords = (answer) => answer.replace(FENCES, '');

/** A listing's rows without their heading, each as its cells. */
export const rows = (answer) =>
  (fences(answer)[0]?.split('\n').slice(1) ?? []).map((row) => row.split(' | '));
export const subjects = (answer) => rows(answer).map((cells) => cells.at(-1));

export const occurrences = (text, piece) => text.split(piece).length - 1;
export const hoursAgo = (hours) => new Date(Date.now() - hours * 3_600_000);

export function configFlag(text) {
  const path = join(scratchDirectory(), 'config.toml');
  writeFileSync(path, text, { mode: 0o600 });
  return `--config=${path}`;
}

/** A new mailbox on a real or fake server, the names of its Sent and Archive, and the product on it. */
export async function onServer(t, server, options = {}) {
  const box = await createMailbox(server);
  t.after(() => box.close());
  const names = await box.folders();
  const folder = async (usual, pattern) => {
    const name = names.find((each) => pattern.test(each));
    if (!name) await box.createFolder(usual);
    return name ?? usual;
  };
  return {
    box,
    sent: await folder('Sent', /Sent|Отправленные|已发送/),
    archive: await folder('Archive', /Archive|All Mail/),
    mcp: await startMcp(t, { server, box, ...options }),
  };
}

export const ME = 'me@example.org';

/** A fake of the test's own, for faults and counts. `user` is the stored mailbox. */
export async function onFake(t, { fake, ...options } = {}) {
  const server = await startFakeImap(fake);
  const mcp = await startMcp(t, { server, box: { user: ME }, ...options });
  t.after(() => server.stop());
  return { server, user: server.user(ME), mcp };
}

/** The headers of a reply to the last of `ids`. */
export const replyTo = (...ids) => ({ 'In-Reply-To': ids.at(-1), References: ids.join(' ') || undefined });
