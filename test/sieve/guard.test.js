import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inspectScript, refusedCommands } from '#dist/sieve/index.js';
import { seeded } from '../support/random.js';
import { disguisedScript, sorted } from './disguised-scripts.js';

const commandsOf = (script) => inspectScript(script).sends.map(({ command, line }) => `${command}@${line}`);

test('sending is found in any case, at any depth, and as a test', () => {
  const script = `if true { if false { ReDirect "a@example.org"; } else {
    VACATION "away"; } }
    if not anyof(false, execute "x", filter "y") { pipe "z"; include "other"; }
    report "abuse" "text" "a@example.org";`;
  const found = ['redirect@1', 'vacation@2', 'execute@3', 'filter@3', 'pipe@3', 'include@3', 'report@4'];
  assert.deepEqual(commandsOf(script), found);
});

test('comments, strings and text blocks are data', () => {
  const script =
    '# redirect "a";\n/* pipe "b"; */ fileinto "\\"; notify \\"";\nreject text:\n..\ninclude "c";\n.\n;';
  assert.deepEqual(commandsOf(script), []);
});

test('a word that is not known to be harmless counts as sending', () => {
  const { sends } = inspectScript('forward "a@example.org"; if constructor { keep; }');
  assert.deepEqual(
    sends.map(({ kind, command, literal }) => [kind, command, literal]),
    [
      ['unknown', 'forward', false],
      ['unknown', 'constructor', false],
    ],
  );
});

test('a command that only Cyrus would see after a comment is found', () => {
  assert.deepEqual(commandsOf('/* **/ # */ redirect "a@example.org";'), ['redirect@1']);
  assert.deepEqual(commandsOf('/** a **/\nredirect "a@example.org";'), ['redirect@2']);
  assert.deepEqual(commandsOf('/** a **/ keep; /** b **/'), []);
  assert.throws(() => inspectScript('\n/* **/ if true { /* */ }'), { problem: 'ambiguous', line: 2 });
});

test('recipients are literal only where the text settles them', () => {
  const [a, b, c] = ['a@example.org', 'b@example.org', 'c@example.org'];
  for (const [script, addresses, literal] of [
    [`redirect :copy "${a}"`, [a], true],
    [`redirect :notify "NEVER" "Ann Lee <${a}>"`, [a], true],
    [`redirect "\\"Lee, Ann\\" <${a}>"`, [a], true],
    ['require "encoded-character"; redirect "${hex:61}${unicode:40}example.org"', [a], true],
    ['redirect "${hex:61}@example.org"', [], false],
    ['require "encoded-character"; redirect "${hex:24}{x}@example.org"', [], false],
    ['require "encoded-character"; redirect "${unicode:d800}@example.org"', [], false],
    ['redirect "${1}@example.org"', [], false],
    [`redirect :list "${a}"`, [], false],
    [`redirect "${a}, ${b}"`, [], false],
    [`redirect "${a}" "${b}"`, [], false],
    [`redirect "${a} <${b}>"`, [], false],
    [`redirect "<@example.net:${a}>"`, [], false],
    ['redirect "a%example.net@example.org"', [], false],
    [`notify :message "${c}" "MAILTO:${a},b%40example.org?subject=hi&body=x"`, [a, b], true],
    [`notify "mailto:?To=${a}&CC=${b}%2C${c}&bcc=${a}"`, [a, b, c, a], true],
    [`notify "mailto:${a}?%63c=${b}"`, [a], false],
    [`notify "mailto:${a}?resent-to=${b}"`, [a], false],
    [`notify "mailto:${a}?subject=x%0D%0ABcc:${b}"`, [a], false],
    [`notify "mailto:${a}?subject=\${x}"`, [], false],
    [`notify "mailto:${a}?cc=%zz"`, [a], false],
    [`notify :options "${b}" "mailto:${a}"`, [], false],
    [`notify "xmpp:${a}"`, [], false],
    ['notify "mailto:"', [], false],
    [`notify :method "mailto" :options ["${a}", "${b}"] :low :message "x"`, [a, b], true],
    ['notify :method "mailto" :options "$env-from$"', [], false],
    [`notify :method "sms" :options "${a}"`, [], false],
    ['notify', [], false],
    [`report :headers_only "abuse" "text" "${a}"`, [a], true],
    [`vacation :addresses "${a}" "away"`, [], false],
  ]) {
    const [send] = inspectScript(script + ';').sends;
    assert.deepEqual([send.addresses, send.literal], [addresses, literal], script);
  }
});

test('drops, folders and the deleted flag are listed', () => {
  const { drops, folders, deletedFlagLines } = inspectScript(`require "encoded-character";
    discard; reject "no"; Ereject "no";
    fileinto :create :flags "\\\\Seen \\\\deleted" "Счета";
    fileinto "\${hex:41}"; fileinto "lists/\${1}"; fileinto "A\${hex:00}B";
    fileinto :specialuse "\\\\Junk" "Spam";
    vacation :fcc "Sent" "away"; snooze :mailbox "Later" "09:00:00";
    addflag "\\\\Deleted"; removeflag "x";`);
  assert.deepEqual(
    drops,
    ['discard', 'reject', 'ereject'].map((command) => ({ command, line: 2 })),
  );
  assert.deepEqual(
    folders.map(({ name, line, literal, create }) => [name, line, literal, create]),
    [
      ['Счета', 3, true, true],
      ['A', 4, true, false],
      ['lists/${1}', 4, false, false],
      ['A${hex:00}B', 4, false, false],
      ['Spam', 5, false, false],
      ['Sent', 6, true, false],
      ['Later', 6, true, false],
    ],
  );
  assert.deepEqual(deletedFlagLines, [3, 7]);
});

test('each switch permits exactly its commands', () => {
  const inspection = inspectScript(`redirect "a@example.org";
    notify "mailto:a@example.org?bcc=b@example.net";
    redirect "\${x}";
    vacation "away";
    include "other";
    discard; reject "no"; fileinto "x";`);
  const allows = (address) => address.endsWith('@example.org');
  const refused = (policy) =>
    refusedCommands(inspection, {
      allowSend: false,
      allowVacation: false,
      allowsAnyone: false,
      allows,
      ...policy,
    });
  const reasons = (policy) => refused(policy).map(({ line, reason }) => `${line} ${reason}`);
  const off = ['1 sending-off', '2 sending-off', '3 sending-off'];
  assert.deepEqual(reasons({}), [...off, '4 vacation-off', '5 unbounded']);
  assert.deepEqual(reasons({ allowsAnyone: true }), reasons({}));
  assert.deepEqual(reasons({ allowVacation: true }), [...off, '5 unbounded']);
  assert.deepEqual(reasons({ allowSend: true }), [
    '2 recipient-not-allowed',
    '3 recipient-not-literal',
    '4 vacation-off',
    '5 unbounded',
  ]);
  assert.deepEqual(refused({ allowSend: true })[0].refusedAddresses, ['b@example.net']);
  assert.deepEqual(reasons({ allowSend: true, allowsAnyone: true }), []);
});

test('in generated scripts, exactly the real commands are found', () => {
  const random = seeded(2);
  for (let round = 0; round < 500; round++) {
    const { text, planted } = disguisedScript(random);
    const { sends, drops } = inspectScript(text);
    assert.deepEqual(sorted([...sends, ...drops].map(({ command }) => command)), sorted(planted), text);
  }
});
