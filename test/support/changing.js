// What the tests of the changing tools share.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import PostalMime from 'postal-mime';
import { mail } from './mail.js';
import { createMailbox } from './mailbox.js';
import { scratchDirectory, startMcp } from './mcp.js';

/**
 * A new user and the product logged in as them. `config` is the text of a configuration file, or a function from
 * the mailbox to it, which then declares the account. `via` stands between the product and the server.
 */
export async function startChanging(t, server, { via = server, config, args = [], user } = {}) {
  const box = await createMailbox(server, { user });
  t.after(() => box.close());
  const declaresAccount = typeof config === 'function';
  const file = join(scratchDirectory(), 'config.toml');
  writeFileSync(file, declaresAccount ? config(box) : (config ?? ''));
  const mcp = await startMcp(t, {
    server: via,
    box: declaresAccount ? undefined : box,
    args: [`--config=${file}`, ...args],
    env: { PASSWORD: box.password },
  });
  const folders = await box.folders();
  return {
    ...mcp,
    box,
    trash: folders.find((name) => /Trash|Корзина|Deleted|已删除|Удал/.test(name)),
    drafts: folders.find((name) => /Draft|草稿箱|Черновики/.test(name)),
    add: async (subject, { folder = 'INBOX', flags, ...fields } = {}) =>
      Number(await box.append(folder, mail({ subject, to: box.address, ...fields }), { flags })),
    subjects: async (folder) => (await box.messages(folder)).map(({ subject }) => subject),
    flagsOf: async (uid, folder = 'INBOX') =>
      (await box.messages(folder)).find((message) => message.uid === uid)?.flags,
  };
}

/** The `[[account]]` table of a mailbox, with more keys. */
export const accountTable = (box, keys) =>
  `[[account]]\naddress = "${box.address}"\npassword_env = "PASSWORD"\n${keys}\n`;

export const newUid = (answer) => Number(/Its UID there is (\d+)/.exec(answer)?.[1]);

/** Calls create_draft, and gives the draft that the answer names as an independent parser reads it. */
export async function draft({ ok, box, drafts }, input) {
  const answer = await ok('create_draft', input);
  const uid = newUid(answer);
  const { raw, flags } = (await box.messages(drafts, { raw: true })).find((message) => message.uid === uid);
  const parsed = await PostalMime.parse(raw);
  const addresses = (field) => (parsed[field] ?? []).map(({ address }) => address);
  return {
    ...parsed,
    answer,
    uid,
    raw,
    flags,
    text: parsed.text?.replaceAll('\r\n', '\n').trimEnd(),
    recipients: { to: addresses('to'), cc: addresses('cc'), bcc: addresses('bcc') },
    files: parsed.attachments.map(({ filename, content }) => [filename, Buffer.from(content)]),
  };
}
