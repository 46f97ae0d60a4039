import assert from 'node:assert/strict';
import { test } from 'node:test';
import { HEADER_AUTH, loginOf, startHttp } from '../support/http.js';
import { mail } from '../support/mail.js';
import { createMailbox } from '../support/mailbox.js';

async function mailboxWith(server, word) {
  const box = await createMailbox(server);
  const uid = await box.append('INBOX', mail({ subject: `About ${word}`, text: `Only for ${word}` }));
  await box.close();
  return { box, uid, word };
}

/** Many people behind one HTTP server. `current()` gives the IMAP server. */
export function httpUserScenarios(current) {
  test('50 users at once each see only their own mail', async (t) => {
    const server = current();
    const users = [];
    for (let index = 0; index < 50; index += 1) users.push(await mailboxWith(server, `owner-${index}`));
    const http = await startHttp(t, { server, args: [HEADER_AUTH, '--timeout=2m'] });
    const clients = await Promise.all(users.map(({ box }) => http.connect(loginOf(box))));

    // Every mailbox has the same UID, and every client the same request ids.
    await Promise.all(
      users.map(async ({ uid, word }, index) => {
        const { ok } = clients[index];
        const answers = await Promise.all([
          ok('list_messages'),
          ok('get_message', { uid }),
          ok('search_messages', { subject: 'About' }),
        ]);
        for (const answer of answers) assert.deepEqual([...new Set(answer.match(/owner-\d+/g))], [word]);
      }),
    );
  });

  test('a wrong password gets nothing from a warm connection, and locks nobody out', async (t) => {
    const server = current();
    const { box, uid } = await mailboxWith(server, 'the-owner');
    const http = await startHttp(t, { server, args: [HEADER_AUTH] });
    const owner = await http.connect(loginOf(box));
    assert.match(await owner.ok('get_message', { uid }), /Only for the-owner/);

    for (const password of ['wrong', 'Secret', 'secret2']) {
      const other = await http.connect(loginOf({ ...box, password }));
      for (const [tool, input] of [['get_message', { uid }], ['list_messages'], ['list_folders']]) {
        const answer = await other.fails(tool, input);
        assert.match(answer, /refused/);
        assert.doesNotMatch(answer, /the-owner|Drafts/);
      }
      assert.match(await owner.ok('get_message', { uid }), /Only for the-owner/);
    }
  });

  test('after wrong passwords the right one still logs in afresh', async (t) => {
    const server = current();
    const { box, uid } = await mailboxWith(server, 'the-owner');
    const http = await startHttp(t, { server, args: [HEADER_AUTH] });
    const other = await http.connect(loginOf({ ...box, password: 'wrong' }));
    for (let tries = 0; tries < 3; tries += 1) await other.fails('get_message', { uid });
    const owner = await http.connect(loginOf(box));
    assert.match(await owner.ok('get_message', { uid }), /Only for the-owner/);
  });
}
