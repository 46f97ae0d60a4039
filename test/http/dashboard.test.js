import assert from 'node:assert/strict';
import { after, describe, test } from 'node:test';
import { startFakeImap } from '../fakes/imap/index.js';
import { applied, idOf, MOVE_NEWS, newsletter, subjects } from '../support/bulk.js';
import { rpc, startHttp } from '../support/http.js';
import { OUTSIDE, startShared, startWaiting } from '../support/owners.js';
import { HELLO } from '../support/sending.js';

const server = await startFakeImap();
after(() => server.stop());

const BOB = { labels: ['bob'] };
const BULK = { args: ['--allow-bulk'] };
const NEW_KEY = { name: 'Fresh', account: 'default', scope: ['read', 'send'], days: '7' };

const statusOfKey = async (http, key) =>
  (await http.send(rpc('tools/list'), { headers: { authorization: `Bearer ${key}` } })).status;

async function moveNews(box, agent) {
  await box.createFolder('News');
  await box.appendMany('INBOX', [1, 2].map(newsletter));
  return idOf(await applied(agent, MOVE_NEWS));
}

describe('pages', { concurrency: true }, () => {
  test('each service of a mailbox is tried', async (t) => {
    const { smtp, ann, owner } = await startShared(t, server);
    void smtp.fault({ at: 'GREETING', action: 'cut' });
    const { text } = await (await owner()).get('/dashboard/mailboxes');
    assert.match(
      text,
      new RegExp(
        `default Address ${ann.address} IMAP Works localhost:\\d+ SMTP (?!Works).*Allowlist @example.org`,
      ),
    );
  });

  test('the sent log has what went, who approved it, and what was denied', async (t) => {
    const { agent, owner, id } = await startWaiting(t, server);
    await agent.send({ ...OUTSIDE, subject: 'Unwanted' });
    await owner.decide(id, 'approve');
    await owner.decide((await owner.waiting())[0], 'deny');
    await agent.send(HELLO);
    assert.match(
      (await owner.get('/dashboard/sent')).text,
      /Lunch Outcome sent .* Quote Outcome sent .*key helper Approved by command-line link .* Unwanted Outcome denied/,
    );
  });

  test("an owner undoes an agent's bulk change", async (t) => {
    const { ann, ...shared } = await startShared(t, server, BULK);
    const [agent, owner] = [await shared.agent(), await shared.owner()];
    await moveNews(ann, agent);
    const page = await owner.get('/dashboard/changes');
    assert.match(page.text, /Moved: 2 messages .*INBOX → News Made by key helper/);
    const undone = await owner.submit(page, '/dashboard/changes');
    assert.match(undone.text, /Moved back, under new UIDs: 2\..*State undone/);
    assert.deepEqual(await subjects(ann, 'INBOX'), ['Issue 1', 'Issue 2']);
  });

  test('a key is shown once, works, and stops when it is revoked', async (t) => {
    const { http, ...shared } = await startShared(t, server);
    const owner = await shared.owner();
    const made = await owner.submit(await owner.get('/dashboard/keys'), '/dashboard/keys', NEW_KEY);
    const [key] = /mailmcp_\w+/.exec(made.text);
    assert.equal(await statusOfKey(http, key), 200);
    const page = await owner.get('/dashboard/keys');
    assert.match(page.text, /fresh Mailboxes default Scopes read, send Expires \d/);
    assert.ok(!page.source.includes(key) && !JSON.stringify(http.logs).includes(key));
    assert.match((await owner.submit(page, '/dashboard/keys', NEW_KEY)).text, /that name is taken/);
    assert.doesNotMatch((await owner.submit(page, '/dashboard/revoke')).text, /fresh/);
    assert.equal(await statusOfKey(http, key), 401);
  });

  test('mail stays text on every page, and its files are only downloads', async (t) => {
    const markup = `"'><script>alert(1)</script><img src=x>`;
    const message = {
      to: ['"<img src=x>" <eve@example.net>'],
      subject: `${markup}\u202e`,
      body: `</pre>${markup}`,
      body_html: '<p>Other words</p><p hidden>unseen</p><img src="https://example.com/x">',
      attachments: [{ filename: "<img>'é.html", mime_type: 'text/html', content: btoa(markup) }],
    };
    const { owner, id } = await startWaiting(t, server, { message });
    const review = await owner.review(id);
    assert.match(review.text, /7 hidden or invisible characters.*says something else Other words/);

    const [file, whole] = await Promise.all(
      review.links.filter((link) => link.includes('/file')).map((link) => owner.get(link)),
    );
    assert.equal(file.source, markup);
    assert.equal(file.headers.get('content-type'), 'application/octet-stream');
    assert.match(
      file.headers.get('content-disposition'),
      /^attachment; filename\*=UTF-8''[\w%]+%27%c3%a9\.html$/,
    );
    assert.match(whole.source, /^From: .*unseen/s);
    assert.equal((await owner.get(`/dashboard/file?id=${id}&attachment=2`)).status, 404);

    const pages = [review, await owner.get('/dashboard')];
    await owner.decide(id, 'approve');
    for (const { text, tags, headers } of [...pages, await owner.get('/dashboard/sent')]) {
      assert.ok(text.includes(markup) && !text.includes('\u202e'), text);
      assert.ok(!tags.has('script') && !tags.has('img'));
      assert.match(
        headers.get('content-security-policy'),
        /^default-src 'none';.*frame-ancestors 'none'; form-action 'self'$/,
      );
    }
  });

  const TAGS = '\u{e0034}\u{e0032}\u{e0021}';
  for (const [place, more] of Object.entries({
    'the text': { body: `Hello${TAGS}` },
    'the HTML': { body: 'Hello', body_html: `<p>Hello${TAGS}</p>` },
    'an attribute': { body: 'Hello', body_html: `<p title="${TAGS}">Hello</p>` },
    'the subject': { subject: `Quote${TAGS}` },
    'a name': { to: [`Eve${TAGS} <eve@example.net>`] },
    'a file name': { attachments: [{ filename: `a${TAGS}.txt`, content: 'AA==' }] },
  })) {
    test(`an owner is told of invisible characters in ${place}`, async (t) => {
      const { owner, id } = await startWaiting(t, server, { message: { ...OUTSIDE, ...more } });
      assert.match((await owner.review(id)).text, /carries 3 hidden or invisible characters/);
    });
  }

  test('an owner can read what only the HTML source holds', async (t) => {
    const source = '<p title="one">Hello<img src="https://example.com/two"><!-- three --></p>';
    const message = { ...OUTSIDE, body: 'Hello', body_html: source };
    const { owner, id } = await startWaiting(t, server, { message });
    assert.ok((await owner.review(id)).text.includes(source));
  });

  test('/help and /info need no sign-in, and name no mailbox or recipient', async (t) => {
    const { http } = await startShared(t, server, { args: ['--label=Office'] });
    const get = (target, path) => target.send('', { method: 'GET', path });
    const [help, info] = [await get(http, '/help'), await get(http, '/info')];
    assert.match(help.text, /Help for Office.*Bearer KEY.*waits in Drafts/s);
    const { version, ...rest } = JSON.parse(info.text);
    assert.match(version, /^\d+\./);
    assert.deepEqual(rest, {
      name: 'mail-mcp',
      label: 'Office',
      endpoints: { mcp: '/mcp', help: '/help', dashboard: '/dashboard' },
      auth: ['keys'],
      scopes: ['read', 'change', 'sieve', 'send'],
      sending: true,
      approvals: true,
    });
    assert.doesNotMatch(help.text + info.text, /example\.org|bob/);

    const plain = await startHttp(t, { server, args: ['--mcp-auth-header=X-Login'] });
    assert.match((await get(plain, '/help')).text, /X-Login: LOGIN:PASSWORD.*sends no mail/s);
    assert.equal((await get(plain, '/dashboard')).status, 404);
  });
});

describe('the limits of an owner', { concurrency: true }, () => {
  test("Bob reaches nothing of Ann's", async (t) => {
    const { ann, smtp, store, agent, owner, id, newOwner, key } = await startWaiting(t, server, BULK);
    await agent.send(HELLO);
    const change = await moveNews(ann, agent);
    await key('both', { labels: ['default', 'bob'] });
    const bob = await newOwner(BOB);
    for (const page of ['', '/mailboxes', '/sent', '/changes', '/keys']) {
      const { status, text } = await bob.get(`/dashboard${page}`);
      assert.equal(status, 200);
      assert.doesNotMatch(text, new RegExp(`${ann.address}|default|Quote|Lunch|News|helper|both`));
    }
    assert.match((await bob.get('/dashboard/keys')).text, /together with others: 1\./);

    const csrf = await bob.csrf();
    const keys = await store.keys.list();
    const undo = { csrf, id: change, caller: keys.find(({ name }) => name === 'helper').id };
    const refused = [
      await bob.review(id),
      await bob.get(`/dashboard/file?id=${id}`),
      await bob.decide(id, 'approve'),
      await bob.decide(id, 'deny'),
      await bob.post('/dashboard/changes', { ...undo, account: 'default' }),
      await bob.post('/dashboard/changes', { ...undo, account: 'bob' }),
      await bob.post('/dashboard/revoke', { csrf, id: keys[0].id }),
      await bob.post('/dashboard/revoke', { csrf, id: keys[1].id }),
      await bob.post('/dashboard/keys', { csrf, ...NEW_KEY, account: ['bob', 'default'] }),
    ];
    assert.deepEqual(
      refused.map(({ status }) => status),
      [404, 404, 404, 404, 404, 409, 404, 404, 400],
    );
    assert.deepEqual(await owner.waiting(), [id]);
    assert.deepEqual([smtp.messages.length, (await store.keys.list()).length], [1, 2]);
    assert.equal((await ann.messages('News')).length, 2);
  });

  for (const scopes of [['read', 'change'], ['send']]) {
    test(`with only ${scopes.join(' and ')}, an owner cannot approve, undo or hand out more`, async (t) => {
      const { smtp, store, id, newOwner } = await startWaiting(t, server, BULK);
      const owner = await newOwner({ scopes });
      const csrf = await owner.csrf();
      const refused = [
        await owner.review(id),
        await owner.decide(id, 'approve'),
        await owner.get('/dashboard/sent'),
        await owner.get('/dashboard/changes'),
        await owner.post('/dashboard/changes', { csrf, account: 'default' }),
        await owner.post('/dashboard/revoke', { csrf, id: (await store.keys.list())[0].id }),
        await owner.post('/dashboard/keys', { csrf, ...NEW_KEY }),
      ];
      assert.deepEqual(
        refused.map(({ status }) => status),
        [404, 404, 403, 403, 403, 403, 400],
      );
      assert.deepEqual([await owner.waiting(), smtp.logins], [[], []]);
    });
  }

  test('a mistake in the form for a key is named', async (t) => {
    const owner = await (await startShared(t, server)).owner();
    const page = await owner.get('/dashboard/keys');
    for (const [name, value, said] of [
      ['name', 'a b', /a name has at most 64/],
      ['account', [], /your own mailboxes/],
      ['scope', [], /at least one scope/],
      ['scope', 'change', /needs read too/],
      ['scope', ['read', 'bulk'], /your own scopes/],
      ['days', '9999', /when it expires/],
    ])
      assert.match((await owner.submit(page, '/dashboard/keys', { ...NEW_KEY, [name]: value })).text, said);
  });
});
