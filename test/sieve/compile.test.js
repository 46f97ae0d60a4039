import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compileScript } from '#dist/sieve/index.js';
import { REQUIRE } from './generated-scripts.js';

test('needs names only what the tests read', () => {
  const needs = (condition) => compileScript(`${REQUIRE} if ${condition} {}`).needs;
  const nothing = { headers: [], size: false, body: false, envelope: false };
  assert.deepEqual(needs('true'), nothing);
  assert.deepEqual(
    needs(
      'anyof (header ["Subject", "a b"] "x", address "FROM" "x", exists "subject", date "date" "year" "1")',
    ),
    {
      ...nothing,
      headers: ['subject', 'from', 'date'],
    },
  );
  assert.deepEqual(needs('header "${name}" "x"'), { ...nothing, headers: 'all' });
  assert.deepEqual(needs('allof (size :over 1, body "x")'), { ...nothing, size: true, body: true });
  assert.deepEqual(needs('envelope "to" "x"'), {
    ...nothing,
    envelope: true,
    headers: ['return-path', 'delivered-to', 'x-original-to'],
  });
});

test('every branch is a rule with a short label', () => {
  const { rules } = compileScript(`IF anyof (size :over 1K, # big
      not exists ["a", "b"]) {
    if header "subject" "${'😀'.repeat(100)}" {}
  } elsif header "x" "two
lines" {} else {}`);
  assert.deepEqual(rules, [
    { line: 1, label: 'if anyof (size :over 1024, not exists ["a", "b"])' },
    { line: 3, label: `if header "subject" "${'😀'.repeat(58)}…` },
    { line: 4, label: String.raw`elsif header "x" "two\r\nlines"` },
    { line: 5, label: 'else' },
  ]);
});

test('a mistake is named with its line', () => {
  assert.throws(() => compileScript('\nfileinto "a";'), {
    line: 2,
    reason: 'fileinto needs require "fileinto"',
  });
  assert.throws(() => compileScript('require fileinto;'), { reason: /require takes/ });
  assert.throws(() => compileScript('if header :regex "a" "b" {}'), {
    reason: ':regex needs require "regex"',
  });
  for (const [commands, reason] of [
    ['keep; require "copy";', /before all other/],
    ['filein "a";', /no command 'filein'/],
    ['if heder "a" "b" {}', /no test 'heder'/],
    ['keep stop;', /';' or ',' missing/],
    ['keep {}', /no block/],
    ['keep; else {}', /must follow/],
    ['if true {} else {} elsif true {}', /must follow/],
    ['if true {} else if true {}', /use elsif/],
    ['if true;', /needs a block/],
    ['if (true) {}', /exactly one test/],
    ['if anyof true {}', /parentheses/],
    ['fileinto ["a"];', /folder as a string/],
    ['fileinto "a" :copy;', /too many/],
    ['fileinto :constructor "a";', /no tag :constructor/],
    ['if header "a" {}', /keys as a string or a list/],
    ['if header :is :contains "a" "b" {}', /both :is and :contains/],
    ['if header :comparator "i;x" "a" "b" {}', /unknown comparator/],
    ['if header :contains :comparator "i;ascii-numeric" "a" "1" {}', /cannot use :contains/],
    ['if header :value "greater" "a" "1" {}', /needs a relation/],
    ['if size 1 {}', /:over or :under/],
    ['if size :over "1" {}', /as a number/],
    ['if envelope "cc" "a" {}', /only the parts/],
    ['redirect "nobody";', /valid address/],
    ['set "1" "a";', /invalid variable name/],
    ['set :lower :upper "a" "b";', /both/],
    ['fileinto "${a.b}";', /namespace/],
    ['fileinto "${unicode:d800}";', /no character/],
    ...['(a', '*a', '^*', 'a{', 'a{3,2}', '[a', '[b-a]', '[[:word:]]', 'a\\\\'].map((key) => [
      `if header :regex "a" "${key}" {}`,
      /regular expression/,
    ]),
  ]) {
    assert.throws(() => compileScript(REQUIRE.concat(commands)), { problem: 'invalid', line: 3, reason });
  }
});
