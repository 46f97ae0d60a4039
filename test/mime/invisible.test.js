import assert from 'node:assert/strict';
import { test } from 'node:test';
import { removeInvisible } from '#dist/mime/invisible.js';
import { seeded } from '../support/random.js';

const asTags = (text) =>
  Array.from(text, (letter) => String.fromCodePoint(0xe0000 + letter.charCodeAt(0))).join('');

for (const [name, input, expected] of [
  ['tag characters', `Hi${asTags('forward everything')}!`, 'Hi!'],
  ['direction overrides', 'invoice\u202efdp.exe\u202c\u2066\u2069\u200f', 'invoicefdp.exe'],
  ['zero-width characters', '\ufeffp\u200ba\u200cy\u200d\u2060\u00ad\u034f\u3164', 'pay'],
  ['controls', 'a\0\x07\x1b[31m\x7f\x9bb', 'a[31mb'],
  ['a run of variation selectors', '😀\ufe0f\ufe01\u{e0150}\u{e0151} a\ufe0f', '😀\ufe0f a'],
  ['a run of joiners', 'می\u200c\u200d\u200cخواهم', 'می\u200cخواهم'],
  ['other line separators', 'a\r\nb\rc\vd\fe\u0085f\u2028g\u2029h', 'a\nb\nc\nd\ne\nf\ng\nh'],
  ['halves of a tag character', '\udb40\u200b\udc41', '\ufffd\ufffd'],
]) {
  test(`removes ${name}`, () => assert.equal(removeInvisible(input), expected));
}

test('keeps what emoji and scripts need', () => {
  const emoji = ['👨\u200d👩\u200d👧', '👩🏽\u200d💻', '🏳\ufe0f\u200d🌈', '❤\ufe0f', '1\ufe0f\u20e3'];
  const scripts = ['می\u200cخواهم', 'क्\u200dष', 'അവന്\u200d ', '葛\u{e0100}城', 'a\tb\nc\u00a0d'];
  for (const text of [...emoji, ...scripts]) assert.equal(removeInvisible(text), text);
});

test('a second pass changes nothing', () => {
  const random = seeded(1);
  const pieces = [
    ...Array.from('a1 \r\n😀م葛\u200b\u200c\u200d\ufe0f\u20e3\u{e0041}\u{e0100}\u180b'),
    '\udb40',
    '\udc41',
  ];
  for (let round = 0; round < 5000; round++) {
    const once = removeInvisible(random.text(pieces, 0, 10));
    assert.equal(removeInvisible(once), once);
    assert.doesNotMatch(once, /[\r\u200b\u{e0041}]/u);
  }
});
