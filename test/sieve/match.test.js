import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Budget } from '#dist/sieve/match/budget.js';
import { compileRegex } from '#dist/sieve/match/regex.js';
import { compileWildcard } from '#dist/sieve/match/wildcard.js';
import { seeded } from '../support/random.js';
import { run, truth } from './run.js';

const search = (pattern, value, options) =>
  compileRegex(pattern, { ignoreCase: false, captures: true, ...options }, new Budget())(value, new Budget());

test('wildcards match and capture as lazy regular expressions do', () => {
  const random = seeded(3);
  const meanings = { a: 'a', b: 'b', '*': '(.*?)', '?': '(.)', '\\*': '\\*' };
  for (let round = 0; round < 5000; round++) {
    const pieces = random.list(0, 6, () => random.pick([...Object.keys(meanings), '*']));
    // A ? before the first star can be a doubt instead.
    if (/^[^*]*\?[ab]+\*/.test(pieces.join('').replaceAll('\\*', 'a'))) continue;
    const value = random.text('aab*', 0, 7);
    const expected = new RegExp(`^${pieces.map((piece) => meanings[piece]).join('')}$`, 'd').exec(value);
    const spans = compileWildcard(pieces.join(''))(value, new Budget());
    assert.deepEqual(spans, expected?.indices.flat(), `${pieces.join('')} on ${value}`);
  }
});

test('a regular expression finds the leftmost longest match', () => {
  const random = seeded(4);
  const atom = (depth) =>
    depth < 2 && random.chance(0.3)
      ? `(${expression(depth + 1)})`
      : random.pick(['a', 'b', '.', '[^a]', '[b-c]']);
  const piece = (depth) => atom(depth) + random.pick(['', '', '*', '+', '?', '{2}', '{1,2}', '{2,}']);
  const expression = (depth) =>
    random.list(1, 2, () => random.list(1, 2, () => piece(depth)).join('')).join('|');
  for (let round = 0; round < 1500; round++) {
    const pattern = expression(0);
    const value = random.text('abc', 0, 5);
    const start = value.search(new RegExp(pattern));
    const whole = new RegExp(`^(?:${pattern})$`);
    let end = value.length;
    while (start !== -1 && !whole.test(value.slice(start, end))) end--;
    assert.deepEqual(
      search(pattern, value)?.slice(0, 2),
      start === -1 ? undefined : [start, end],
      `${pattern} on ${value}`,
    );
    assert.equal(search(pattern, value, { captures: false }) !== undefined, start !== -1);
  }
});

test('brackets, anchors and escapes', () => {
  for (const { pattern, yes, no } of [
    { pattern: '^[]a-]+$', yes: ']-a', no: 'b' },
    { pattern: '[\\n]', yes: '\\', no: '\n' },
    { pattern: '^[[:digit:][:upper:]]{,2}$', yes: '1A', no: '1a' },
    { pattern: 'a.b$', yes: 'a\nb', no: 'a\nb\n' },
    { pattern: '\\<a\\B\\w\\>\\s\\b', yes: 'x ab c', no: 'xab c' },
    { pattern: 'a)\\.', yes: 'a).', no: 'a)x' },
  ]) {
    assert.ok(search(pattern, yes), pattern);
    assert.equal(search(pattern, no), undefined, pattern);
  }
  assert.equal(search('[^a]', 'A', { ignoreCase: true }), undefined);
});

test('patterns that make a backtracking matcher explode are answered within the steps', () => {
  const mail = `Subject: ${'a'.repeat(20_000)}\r\n\r\n`;
  assert.equal(truth('header :regex "subject" "^(a+)+b"', { mail }), false);
  assert.equal(truth('header :regex "subject" "(a|aa)*(a*)*b"', { mail }), false);
  assert.equal(truth(`header :matches "subject" "${'*a'.repeat(200)}*b*"`, { mail }), false);
});

test('work past the limit is a doubt', () => {
  const mail = `Subject: ${'a'.repeat(100_000)}\r\n\r\n`;
  const outcome = run(`if header :matches "subject" "*${'a?'.repeat(500)}b*" { discard; }\nkeep;`, { mail });
  assert.deepEqual([outcome.reason, outcome.line], ['too-complex', 3]);
  for (const pattern of ['((a{999}){999}){999}', '(){99999999999}', '('.repeat(5000)]) {
    assert.equal(truth(`header :regex "subject" "${pattern}"`), 'too-complex');
  }
});
