import assert from 'node:assert/strict';
import { test } from 'node:test';
import { envelopeFromHeaders } from '#dist/sieve/index.js';
import { expand, truth } from './run.js';

function check(cases, options) {
  for (const [condition, expected] of Object.entries(cases))
    assert.equal(truth(condition, options), expected, condition);
}

test('header, exists and size', () => {
  check({
    'header "SUBJECT" "[DEV] Café order 4711"': true,
    'header :contains "subject" "CAFÉ"': false,
    'header :contains :comparator "i;octet" "subject" "ORDER"': false,
    'header :contains "subject" ""': true,
    'header :contains "missing" ""': false,
    'header :value "gt" :comparator "i;ascii-numeric" "x-score" "9"': true,
    'header :value "gt" "x-score" "9"': false,
    'header :value "gt" :comparator "i;ascii-numeric" "subject" "99999999999999999999"': true,
    'header :count "eq" ["to", "from", "missing"] "2"': true,
    'exists ["to", "from"]': true,
    'exists ["to", "cc"]': false,
  });
  check({ 'size :over 1K': false, 'size :under 1K': false, 'size :over 1023': true }, { size: 1024 });
  check({ 'size :over 1': 'size', 'body "x"': 'body' }, { source: undefined });
});

test('address parts', () => {
  check({
    'address "from" "ann+lists+dev@example.org"': true,
    'address :contains "from" "Lee"': false,
    'address :domain "from" "example.org"': true,
    'address :user "from" "ann"': true,
    'address :detail "from" "lists+dev"': true,
    'address :detail :matches "to" "*"': false,
    'address :localpart "to" "c d"': true,
    'address :count "eq" "to" "2"': true,
  });
});

test('the envelope is tested as far as it is known', () => {
  const cases = { 'envelope ["from", "to"] "me@example.org"': true, 'envelope "from" "x"': 'envelope' };
  check(cases, { envelope: { to: 'me@example.org' } });
  check(
    { 'envelope :domain "from" ""': true, 'envelope :count "eq" "from" "0"': 'envelope' },
    { envelope: { from: '' } },
  );
  check(
    { 'envelope :domain "to" "example.org"': true, 'envelope :localpart "to" "alias"': 'envelope' },
    { envelope: { to: 'me@example.org', originalTo: 'alias@example.org' } },
  );
});

test('the envelope comes from the topmost delivery fields', () => {
  const envelopeOf = (...lines) => Object.values(envelopeFromHeaders(Buffer.from(lines.join('\r\n'))));
  const [a, b] = ['a@example.org', 'b@example.org'];
  assert.deepEqual(envelopeOf(`Return-Path: <${a}>`, `Delivered-To: ${b}`, `Delivered-To: ${a}`), [
    a,
    b,
    undefined,
  ]);
  assert.deepEqual(envelopeOf('Return-Path: <>', `X-Original-To: ${a}`), ['', a, a]);
  assert.deepEqual(envelopeOf(`From: ${a}`, 'Delivered-To: login'), [undefined, undefined, undefined]);
});

test('date parts and zones', () => {
  const parts = {
    date: '2025-07-01',
    time: '23:52:37',
    julian: '60857',
    weekday: '2',
    zone: '-0500',
    iso8601: '2025-07-01T23:52:37-05:00',
    std11: 'Tue, 01 Jul 2025 23:52:37 -0500',
  };
  for (const [part, value] of Object.entries(parts))
    check({ [`date :originalzone "date" "${part}" "${value}"`]: true });
  check({
    'date :zone "+0000" "received" "iso8601" "2025-07-01T22:10:00Z"': true,
    'date "date" "year" "2025"': true,
    'date "date" "hour" "05"': 'time-zone',
    'date :zone "CET" "date" "hour" "05"': 'server-dependent',
    'date :matches "subject" "year" "*"': false,
    'currentdate "year" "2025"': 'current-date',
  });
  check({ 'date "date" "hour" "05"': true }, { environment: { zoneMinutes: 60 } });
  check({ 'date "date" "year" "2025"': 'server-dependent' }, { mail: 'Date: 2025-07-01 10:00\r\n' });
});

test('body transforms', () => {
  const mail = [
    ['Content-Type: multipart/mixed; boundary=b', '', 'preamble'],
    ['--b', 'Content-Type: text/plain; charset=latin1; format=flowed'],
    ['Content-Transfer-Encoding: quoted-printable', '', 'caf=E9=20', 'au lait'],
    [
      '--b',
      'Content-Type: text/html',
      '',
      '<style>secret</style><a href="x>link">big</a>sale<!-- x --> &euro;5',
    ],
    ['--b', 'Content-Type: application/pdf', 'Content-Transfer-Encoding: base64', '', 'JVBERg=='],
    ['--b', 'Content-Type: message/rfc822', '', 'Subject: inner', '', 'enclosed'],
    ['--b--', 'epilogue'],
  ];
  check(
    {
      'body "café \nau lait"': true,
      'body :raw :contains "caf=E9"': true,
      'body :raw :contains "multipart"': false,
      'body :contains "%PDF"': false,
      'body :content "application" "%PDF"': true,
      'body :content "multipart" "preamble"': true,
      'body :content "multipart" "epilogue"': true,
      'body :content "message/rfc822" :contains "inner"': true,
      'body :content "message/rfc822" :contains "enclosed"': false,
      'body :content "text/html" :contains "link"': true,
      'body :contains "sale"': true,
      'body :contains "link"': 'server-dependent',
      'body :contains "secret"': 'server-dependent',
      'body :contains "big sale €5"': 'server-dependent',
    },
    { mail: mail.flat().join('\r\n') },
  );
  check({ 'body :contains ""': false, 'body :raw :contains ""': false }, { mail: 'Subject: x\r\n' });
});

test('where servers differ, only the tests that they answer differently are in doubt', () => {
  check(
    {
      'header :contains "subject" "late"': true,
      'header "subject" "late"': 'server-dependent',
      'header :contains "x-raw" "é"': 'server-dependent',
      'address :domain "to" "example.org"': false,
      'address :contains "to" "undisclosed"': 'server-dependent',
      'header :matches "to" "?ndisclosed*"': true,
      'header :matches "to" "?isclosed*"': 'server-dependent',
      'header :regex "subject" "(${none}"': 'server-dependent',
      'string "a" "a"': true,
      'string "a" "A"': 'server-dependent',
      'header :value "lt" "x-raw" "_"': 'server-dependent',
      'header :regex "subject" "\\\\d"': 'server-dependent',
      'header :regex "subject" ".*?"': 'server-dependent',
    },
    { mail: 'Subject:\r\n late\r\nTo: undisclosed-recipients:;\r\nX-Raw: caf\xe9 au lait\r\n\r\n' },
  );
});

test('what only a forgiving reader finds in broken mail is in doubt', () => {
  check(
    {
      'address "from" "a@example.org"': 'server-dependent',
      'body :contains "word"': 'server-dependent',
      'body :contains "other"': false,
    },
    { mail: 'From: Ann Lee a@example.org\r\nContent-Transfer-Encoding: 8-bit\r\n\r\nword' },
  );
});

test('variables, modifiers and match variables', () => {
  assert.equal(expand('set "A" "x"; set "b" "${a}${A}${none}";', '${b} ${ b} $${hex:7b}a}'), 'xx ${ b} x');
  assert.equal(expand('set :upperfirst :lower "a" "jUMBO"; set :length "b" "é*";', '${a}${b}'), 'Jumbo2');
  assert.equal(expand('set :quotewildcard :lowerfirst "a" "A*?";', '${a}'), String.raw`a\*\?`);
  const matched =
    'if header :matches "subject" "[*] ?*" {} if header :matches "to" "no*" {} if body :matches "*" {}';
  assert.equal(expand(matched, '${1}|${02}|${3}|${4}'), 'dev|C|afé order 4711|');
  assert.equal(expand('if address :regex "from" "(x)?\\\\+([a-z]+)" {}', '${0}|${1}|${2}'), '+lists||lists');
  assert.equal(expand(`set "a" "${'x'.repeat(3000)}"; set "a" "\${a}\${a}";`, '${a}'), 'server-dependent');
});

test('mailboxexists asks the environment', () => {
  check({ 'mailboxexists "A"': 'folders' });
  const environment = { folderExists: (name) => name === 'Счета' };
  check({ 'mailboxexists "Счета"': true, 'mailboxexists ["Счета", "A"]': false }, { environment });
});
