// The fake is only as good as its likeness to a real server: the same commands must get the same answers.
import assert from 'node:assert/strict';
import { after, before, describe, it } from 'node:test';
import { startFakeImap } from '../fakes/imap/index.js';
import { fillSampleMailbox } from '../fakes/sample-mailbox/index.js';
import { connectImap, encodeFolder } from '../support/raw-imap.js';
import { startDovecot } from './servers/dovecot.js';

const AWKWARD_MAIL = [
  'Subject: nothing else\n\n',
  'Subject: no body and no blank line\n',
  '\nno header, and no final line end',
  `From: "Hart, Alice \\"Al\\"" <alice@example.org>
Sender: robot@example.org (The Robot)
Reply-To: Team: ann@example.org, Bob B. <bob@example.org>;, carol@example.org
To: undisclosed-recipients:;
Cc: Zoë <zoe@example.org>,
 "two words"@example.org, local
Bcc: =?utf-8?q?Ren=C3=A9?= <rene@example.org>
Subject: =?utf-8?b?0YHRh9GR0YI=?=
 =?iso-8859-1?q?_caf=E9?=   and\t"quotes"
Date: Mon, 2 Mar 2026 23:30:00 -0800 (PST)
Content-Type: TEXT/Plain; Charset="iso-8859-1" (comment); format=flowed
Content-Transfer-Encoding: Quoted-Printable
Content-Language: en, fr
Content-ID: <id@example.org>
Content-Description: a note
Content-Location: note.txt

cr=E8me br=FB=
l=E9e
`,
  `Subject: nested
Content-Type: multipart/mixed; boundary=outer

preamble
--outer
Content-Type: multipart/alternative; boundary="inner"

--inner

no header here
--inner
Content-Type: text/html; charset=utf-8
Content-Transfer-Encoding: base64

PHA+aGlkZGVuIHRyZWFzdXJlPC9wPg==
--inner--

--outer
Content-Type: message/rfc822
Content-Disposition: inline

From: inner@example.org
Subject: enclosed
Content-Type: multipart/digest; boundary=digest

--digest

Subject: digested

deep text
--digest--

--outer
Content-Type: application/octet-stream
Content-Disposition: attachment; filename*=utf-8''caf%C3%A9.bin

opaque
--outer--
epilogue
`,
  'Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/plain\n\nnever closed\n',
  'Content-Type: multipart/mixed; boundary=b\n\nno parts at all\n',
  'Content-Type: message/rfc822\n\nSubject: wrapped\n\nwrapped text\n',
];

const SECTIONS =
  `HEADER TEXT 1 2 3 9 1.1 1.2 2.1 2.1.1 1.MIME 2.MIME 1.2.MIME 2.HEADER 2.TEXT 2.1.HEADER`.split(' ');

const SEARCHES = `ALL
UNSEEN
SEEN ANSWERED
OR FLAGGED DRAFT
NOT (SEEN UNANSWERED)
2:4,30:*
UID 900:*
UID 9:5 UNDELETED
FROM "BEN@example"
FROM "Okafor"
TO alice CC carla
BCC rene
SUBJECT "office MOVE"
SUBJECT "no such words"
HEADER List-Id ""
HEADER References "<office-move-2@example.org>"
HEADER Message-ID <lease@legal.example.com>
BODY "cooling"
BODY "hidden treasure"
BODY "deep text"
BODY "No such user"
BODY "opaque"
BODY "enclosed"
BODY "usage.csv"
TEXT "usage.csv"
TEXT "enclosed"
TEXT "northwind"
SINCE 8-Mar-2026
BEFORE "03-Mar-2026"
ON 9-Mar-2026
SENTON 2-Mar-2026
SENTSINCE 9-Mar-2026
SENTBEFORE 3-Mar-2026
LARGER 1200
SMALLER 400
KEYWORD $Later
RETURN (MIN MAX COUNT ALL) SEEN
RETURN (MIN COUNT ALL) DELETED
RETURN () UNSEEN`.split('\n');

describe('the fake and Dovecot', () => {
  let servers;
  let mail;
  const clients = [];
  const connect = async (login) => {
    const pair = await Promise.all(servers.map((server) => connectImap(server, login)));
    clients.push(...pair);
    return pair;
  };

  before(async () => {
    servers = await Promise.all([startFakeImap(), startDovecot()]);
    const source = servers[0].user('source@example.org');
    fillSampleMailbox(source, { now: new Date('2026-03-10T12:00:00Z') });
    for (const text of AWKWARD_MAIL)
      source.append('INBOX', text, { date: '2026-01-05T08:00:00Z', flags: ['$Later'] });
    mail = [...source.messages('INBOX'), ...source.messages('Sent')];
  });

  after(async () => {
    for (const client of clients) client.destroy();
    await Promise.all(servers.map((server) => server.stop()));
  });

  /** Fills a new user's INBOX on both servers, and returns `agree` for the two connections. */
  async function mailbox(login) {
    const pair = await connect(login);
    for (const client of pair) {
      for (const { raw, flags, date } of mail) {
        const [, day, month, year, time] = date.toUTCString().split(' ');
        await client.command(
          `APPEND INBOX (${flags.join(' ')}) "${day}-${month}-${year} ${time} +0000" `,
          raw,
        );
      }
      await client.command('SELECT INBOX');
    }
    return (...parts) => agree(pair, parts);
  }

  it('agree on envelopes and structures', async () => {
    const same = await mailbox('structures@example.org');
    for (const item of ['ENVELOPE', 'BODYSTRUCTURE', 'BODY', 'RFC822.SIZE', 'INTERNALDATE', 'FLAGS']) {
      assert.equal((await same(`UID FETCH 1:* (${item})`)).lines.length, mail.length);
    }
  });

  it('agree on sections and partials', async () => {
    const same = await mailbox('sections@example.org');
    for (const section of ['', ...SECTIONS, 'HEADER.FIELDS (Subject to)', 'HEADER.FIELDS.NOT (FROM DATE)']) {
      for (const partial of ['', '<5.20>', '<99999.1>'])
        await same(`FETCH 1:* BODY.PEEK[${section}]${partial}`);
    }
    await same('UID FETCH 1:* (RFC822.HEADER)');
    await same('UID FETCH 20:22 (BODY[TEXT]<0.10>)');
    await same('SEARCH UNSEEN');
  });

  it('agree on searches and sorts', async () => {
    const same = await mailbox('searches@example.org');
    for (const criteria of SEARCHES) await same(`UID SEARCH ${criteria}`);
    const terms = { SUBJECT: 'СЧЁТ café', FROM: 'ирина', BODY: 'курьером', TEXT: 'crème brûlée' };
    for (const [key, term] of Object.entries(terms)) {
      const { lines } = await same(`SEARCH CHARSET UTF-8 ${key} `, Buffer.from(term));
      assert.match(lines[0], /SEARCH \d+$/);
    }
    for (const keys of ['ARRIVAL', 'REVERSE ARRIVAL', 'REVERSE DATE', 'SIZE', 'FROM REVERSE DATE', 'TO']) {
      await same(`UID SORT (${keys}) UTF-8 ALL`);
    }
    await same('SORT (SUBJECT) US-ASCII SEEN');
    await same('UID SORT RETURN (MIN MAX COUNT ALL) (REVERSE ARRIVAL) UTF-8 UNSEEN');
  });

  it('agree on flags, copies, moves and expunges', async () => {
    const same = await mailbox('moves@example.org');
    const trash = encodeFolder('Корзина');
    const steps = `UID STORE 2:3 +FLAGS (\\Deleted)
STORE 3:4 -FLAGS.SILENT (\\Seen)
UID STORE 5 FLAGS (\\flagged)
UID STORE 5 +FLAGS (\\Flagged)
UID STORE 999 +FLAGS (\\Seen)
UID COPY 1,4:5 Archive
UID MOVE 6:7,9 ${trash}
UID MOVE 999 Archive
UID MOVE 1 Nowhere
UID EXPUNGE 3:4
UID SEARCH DELETED
MOVE 1 Archive
EXPUNGE
FETCH 1:4 (UID FLAGS)
STATUS Archive (MESSAGES UNSEEN UIDNEXT SIZE)
EXAMINE ${trash}
UID FETCH 1:* (FLAGS)
UID FETCH 1:* (INTERNALDATE)
SELECT Nowhere
FETCH 1 FLAGS`;
    for (const step of steps.split('\n')) await same(step);
  });

  it('agree on what one session sees of another', async () => {
    const first = await mailbox('shared@example.org');
    const pair = await connect('shared@example.org');
    const second = (...parts) => agree(pair, parts);
    await second('SELECT INBOX');
    await first('UID STORE 1 +FLAGS (\\Flagged)');
    await second('NOOP');
    await first('UID MOVE 2 Archive');
    await second('SEARCH 3');
    await second('NOOP');
    await first('APPEND INBOX ', Buffer.from('Subject: latecomer\r\n\r\n'));
    await second('UID SEARCH SUBJECT latecomer');
    await second('UID SEARCH SUBJECT latecomer');
  });

  it('agree on folders', async () => {
    const pair = await connect('folders@example.org');
    const steps = `CREATE "Q&-A"
CREATE "Q&-A"
CREATE "Q&A"
RENAME "Q&-A" "Old news"
STATUS "Old news" (MESSAGES)
DELETE "Old news"
DELETE "Old news"
DELETE INBOX
STATUS Nowhere (MESSAGES)
LIST "" inbox
LIST "" Sent RETURN (STATUS (MESSAGES UNSEEN))
LIST "" Sent RETURN (SPECIAL-USE CHILDREN)
LIST (SPECIAL-USE) "" "Dra*"
LIST "" "Arch%"`;
    for (const step of steps.split('\n')) await agree(pair, [step]);
  });

  it('agree on what is a syntax error', async () => {
    const same = await mailbox('errors@example.org');
    const errors = [
      'FETCH 0 FLAGS',
      'FETCH 999 FLAGS',
      'FETCH 1 (SIZE)',
      'SEARCH SINCE 2026-03-01',
      'STORE 1 +FLAGS (\\Odd)',
    ];
    for (const command of errors) {
      assert.equal((await same(command)).status, 'BAD');
      await same('NOOP');
    }
    assert.equal((await same('SEARCH CHARSET X-NONE SUBJECT a')).code, 'BADCHARSET');
  });
});

async function agree(pair, parts) {
  const [fake, real] = await Promise.all(pair.map(async (client) => essence(await client.attempt(...parts))));
  assert.deepEqual({ command: parts[0], ...fake }, { command: parts[0], ...real });
  return real;
}

/** A reply without what servers are free to choose: wording, UIDVALIDITY, \Recent, and how a string is written. */
function essence({ status, text, untagged }) {
  const code = (line) =>
    /^(?:\* OK )?\[((?:COPY|APPEND)UID [^\]]*|[A-Z-]+)/.exec(line)?.[1].replace(/ \d+/, '');
  const lines = untagged
    .filter((line) => !/^\* (FLAGS|\d+ RECENT|OK (?!\[COPYUID))/.test(line.text))
    .map((line) => code(line.text) ?? inline(line));
  return { status, code: code(text), lines };
}

function inline({ text, literals }) {
  const remaining = [...literals];
  return text
    .replace(/ \\Recent|\\Recent ?| \\(Un)?Marked|\\(Un)?Marked ?/g, '')
    .replace(/\) "\." /, ') "/" ')
    .replace(/(BODY\[[^\]]*\](?:<\d+>)?) NIL/, '$1 ""')
    .replace(/\{\d+\}/g, () => `"${remaining.shift().toString('latin1').replace(/["\\]/g, '\\$&')}"`);
}
