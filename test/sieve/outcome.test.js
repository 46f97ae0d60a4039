import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compileScript, runScript } from '#dist/sieve/index.js';
import { seeded } from '../support/random.js';
import { generatePair } from './generated-scripts.js';
import { expand, MAIL, run, truth } from './run.js';

const keep = (implicit, ...flags) => ({ kind: 'keep', flags, implicit });
const fileinto = (folder, flags = [], create = false) => ({ kind: 'fileinto', folder, flags, create });
const runWhole = (script) => runScript(compileScript(script), { header: Buffer.from(MAIL) });
const UNKNOWN = 'envelope "from" "a@example.org"';

test('actions combine, and the implicit keep is resolved', () => {
  const redirect = { kind: 'redirect', address: 'a@example.org' };
  for (const [commands, actions] of Object.entries({
    '': [keep(true)],
    'fileinto :create "A"; stop; keep;': [fileinto('A', [], true)],
    'fileinto :copy "A";': [fileinto('A'), keep(true)],
    'fileinto :copy "INBOX";': [keep(false)],
    'keep :flags "a"; fileinto :flags "b" "inbox";': [keep(false, 'b')],
    'redirect "Ann <a@example.org>"; redirect :copy "a@EXAMPLE.org";': [redirect],
    'redirect :copy "a@example.org"; discard;': [redirect, { kind: 'discard' }],
    'discard; fileinto :copy "A";': [fileinto('A')],
    'discard; reject "Нет";': [{ kind: 'reject', reason: 'Нет' }],
    'addflag ["a A", "\\\\seen \\\\Recent é"]; fileinto :copy "A"; removeflag "A";': [
      fileinto('A', ['a', '\\Seen']),
      keep(true, '\\Seen'),
    ],
    'setflag "v" "a b"; if hasflag "v" "x B" { keep :flags "${v}"; }': [keep(false, 'a', 'b')],
  })) {
    assert.deepEqual(run(commands).actions, actions, commands);
  }
});

test('an action given with and then without :copy leaves the implicit keep in doubt', () => {
  assert.equal(run('fileinto :copy "A"; fileinto "A";').reason, 'server-dependent');
  assert.deepEqual(run('fileinto "A"; fileinto :copy "A";').actions, [fileinto('A')]);
});

test('an error while running keeps the message', () => {
  for (const [commands, reason] of Object.entries({
    'fileinto "A";\nreject "no";': 'conflicting-actions',
    'reject "no";\nkeep;': 'conflicting-actions',
    'discard;\nredirect "${none}";': 'invalid-address',
    'discard;\nfileinto "${hex:c3}";': 'invalid-folder',
  })) {
    const { actions, failure } = run(commands);
    assert.deepEqual({ actions, failure }, { actions: [keep(true)], failure: { line: 4, reason } });
  }
  assert.equal(
    runWhole('require "vacation"; vacation "a"; vacation "b";').failure.reason,
    'conflicting-actions',
  );
});

test('the branches taken are reported', () => {
  assert.deepEqual(run('if false {} elsif true { if false {} else {} } else {}').matched, [1, 3]);
});

test('a doubt counts only if it decides a test', () => {
  assert.equal(truth(`anyof (${UNKNOWN}, true)`), true);
  assert.equal(truth(`allof (not ${UNKNOWN}, false)`), false);
  assert.equal(truth(`anyof (${UNKNOWN}, false)`), 'envelope');
  assert.equal(run(`if allof (${UNKNOWN}, false) { discard; }`.repeat(100)).kind, 'decided');
});

test('a doubt counts only if it changes the actions', () => {
  const outcome = run(`if ${UNKNOWN} { fileinto "A"; stop; } if true { fileinto "A"; }`);
  assert.deepEqual([outcome.actions, outcome.matched, outcome.undecided], [[fileinto('A')], [], [0, 1]]);
  assert.deepEqual(run(`if ${UNKNOWN} { keep; }`).actions, [keep(true)]);
  assert.deepEqual(run(`if ${UNKNOWN} {}\nif currentdate "year" "2025" { discard; }\nif ${UNKNOWN} {}`), {
    kind: 'cannot-tell',
    reason: 'current-date',
    line: 4,
    detail: '',
  });
  assert.equal(run(`if ${UNKNOWN} {}`.repeat(40)).reason, 'envelope');
});

test('a doubt follows match variables into whatever reads them', () => {
  const doubtful = 'if allof (envelope :matches "to" "*", false) {} set "a" "${1}";';
  assert.equal(expand(doubtful, 'A'), 'A');
  assert.equal(expand(doubtful, '${a}'), 'envelope');
  assert.equal(expand(`if anyof (${UNKNOWN}, header :matches "x-score" "*") {}`, '${1}'), 'envelope');
  assert.equal(expand(`${doubtful} if header :matches "x-score" "*" {}`, '${1}'), '012.5');
});

test('an extension that we lack matters only to mail that reaches it', () => {
  const outcome = (commands) => runWhole(`require ["index", "editheader", "duplicate"];\n${commands}`);
  assert.deepEqual(compileScript('require ["index", "copy"];').unsupported, ['index']);
  assert.equal(outcome('if allof (duplicate, exists "cc") { addheader "a" "b"; }').kind, 'decided');
  for (const [commands, detail] of Object.entries({
    'addheader "a" "b";': 'addheader',
    'if header :index 1 "to" "x" { discard; }': ':index',
    'if anyof (filter "program", true) {}': 'filter',
  })) {
    assert.deepEqual(outcome(commands), { kind: 'cannot-tell', reason: 'unsupported', line: 2, detail });
  }
});

test('a reply that depends on the date leaves the filing certain', () => {
  const { actions, notices } = runWhole(`require ["date", "vacation", "enotify"];
    if currentdate "month" "08" { vacation :days 7 "Away"; }
    notify "mailto:a@example.org";`);
  assert.deepEqual(actions, [keep(true)]);
  assert.deepEqual(notices, [
    { kind: 'vacation', line: 2, certain: false },
    { kind: 'notify', line: 3, certain: true },
  ]);
});

test('what is decided from less of a message is what all of it decides', () => {
  const effects = ({ actions }) =>
    new Set(actions.map((action) => ({ ...action, implicit: undefined, flags: new Set(action.flags) })));
  let decidedFromLess = 0;
  for (let seed = 1; seed <= 300; seed++) {
    const { script: text, mail } = generatePair(seeded(seed));
    const script = compileScript(text);
    const fields = mail.source
      .toString('latin1')
      .split('\r\n\r\n')[0]
      .split(/\r\n(?![ \t])/);
    const needed = fields.filter((field) => script.needs.headers.includes(field.split(':')[0].toLowerCase()));
    const partial = runScript(script, { header: Buffer.from(needed.join('\r\n'), 'latin1') });
    if (partial.kind !== 'decided') continue;
    const environment = { zoneMinutes: 120, folderExists: () => true };
    const whole = runScript(
      script,
      { header: mail.source, source: mail.source, envelope: mail.envelope },
      environment,
    );
    assert.deepEqual(effects(partial), effects(whole), `seed ${seed}`);
    decidedFromLess++;
  }
  assert.ok(decidedFromLess > 30);
});
