import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readStructure } from '#dist/protocol/imap/body-structure.js';
import { readEnvelope } from '#dist/protocol/imap/envelope.js';
import { Framer } from '#dist/protocol/imap/framer.js';
import { MAX_LINE, MAX_LITERAL, MAX_LITERALS_IN_RESPONSE } from '#dist/protocol/imap/limits.js';
import { parseResponse } from '#dist/protocol/imap/response.js';
import { seeded } from '../../support/random.js';

const bytes = (text) => Buffer.from(text, 'latin1');

function framesOf(chunks) {
  const frames = [];
  const framer = new Framer((frame) => frames.push(frame));
  for (const chunk of chunks) framer.push(chunk);
  assert.equal(framer.hasPartial, false);
  return frames;
}

const TRAPS = [
  '\r\n',
  '\n',
  '{3}\r\n',
  'a1 OK done\r\n',
  '* BYE',
  '"',
  '\\',
  '(',
  ')',
  ' ',
  'NIL',
  '\xff\xa0',
  '\0',
  'x',
];

/** A random value, and one of the ways in which a server could write it. */
function randomValue(random, depth = 0) {
  const kind = random.int(0, depth < 4 ? 4 : 3);
  if (kind === 0) return [undefined, random.pick(['NIL', 'nil'])];
  if (kind === 1) return Array(2).fill(random.pick(['0042', '\\Seen', 'NILE', 'ni', '[a]']));
  if (kind === 4) {
    const items = random.list(0, 4, () => randomValue(random, depth + 1));
    return [
      items.map(([value]) => value),
      `(${items.map(([, wire]) => wire).join(random.pick([' ', '  ']))})`,
    ];
  }
  const text = random.text(TRAPS, 0, 5);
  const isQuoted = kind === 2 && !/[\r\n]/.test(text);
  return [text, isQuoted ? `"${text.replace(/["\\]/g, '\\$&')}"` : `{${text.length}}\r\n${text}`];
}

function randomResponse(random) {
  if (random.chance(0.2)) return [{ type: 'continuation' }, random.pick(['+\r\n', '+ send {5}\r\n'])];
  if (random.chance(0.2)) {
    const [tag, text] = [random.pick(['*', 'a7']), random.pick(['', 'size {5}', 'a "b ('])];
    return [
      { type: 'status', tag, status: 'NO', code: 'X', codeData: '1', text },
      `${tag} no [x 1] ${text}\r\n`,
    ];
  }
  const [value, wire] = randomValue(random);
  const body = random.text(TRAPS, 0, 30);
  const uid = random.int(1, 2 ** 32 - 1);
  const items = [
    { name: 'X-ANY', value },
    { name: 'BODY[1]', bytes: bytes(body) },
  ];
  return [
    { type: 'fetch', sequence: 3, uid, items, isDamaged: false },
    `* 3 FETCH (X-ANY ${wire} BODY[1] {${body.length}}\r\n${body} UID ${uid})\r\n`,
  ];
}

test('a transcript parses to what was written, whole, byte by byte and split at random', () => {
  for (let seed = 1; seed <= 300; seed++) {
    const random = seeded(seed);
    const responses = random.list(1, 8, () => randomResponse(random));
    const transcript = bytes(responses.map(([, wire]) => wire).join(''));
    for (const chunks of [[transcript], random.split(transcript, 1), random.split(transcript, 40)]) {
      assert.deepEqual(
        framesOf(chunks).map(parseResponse),
        responses.map(([parsed]) => parsed),
        `seed ${seed}`,
      );
    }
  }
});

test('untidy lines give the same frames wherever the stream is cut', () => {
  const transcript = bytes(
    '\0\0* OK [HIGHESTMODSEQ 7]\n* LIST () "/" {3}\r\na\\b\r\n* 1 FETCH (UID 5 BODY[1] {2}\r\nok\r\n)\r\n*  OK {2}\r\n',
  );
  const whole = framesOf([transcript]);
  assert.deepEqual(
    whole.map(({ lines }) => lines),
    [
      ['\0\0* OK [HIGHESTMODSEQ 7]'],
      ['* LIST () "/" ', ''],
      ['* 1 FETCH (UID 5 BODY[1] ', ')'],
      ['*  OK {2}'],
    ],
  );
  for (let cut = 1; cut < transcript.length; cut++) {
    assert.deepEqual(framesOf([transcript.subarray(0, cut), transcript.subarray(cut)]), whole);
  }
});

test('no garbling of an envelope or a structure throws', () => {
  const original =
    '(UID 5 ENVELOPE (NIL "Hi" (("A" NIL "a" "b")) NIL NIL NIL NIL NIL NIL "<m>") BODYSTRUCTURE (("text" "plain" ' +
    '("charset" "x") NIL NIL "7bit" 1 1)("message" "rfc822" NIL NIL NIL "7bit" 9 (NIL) ("a" "b") 1 NIL ("inline" NIL)) "mixed"))';
  const outcomes = new Set();
  for (let seed = 1; seed <= 3000; seed++) {
    const random = seeded(seed);
    const characters = Array.from(original);
    for (let edits = random.int(1, 3); edits > 0; edits--) {
      characters.splice(
        random.int(0, original.length),
        random.int(0, 6),
        random.pick(['', '(', ')', '"', ' NIL ', '()']),
      );
    }
    const { items, isDamaged } = parseResponse(framesOf([bytes(`* 1 FETCH ${characters.join('')}\r\n`)])[0]);
    for (const { value } of items) outcomes.add(typeof readEnvelope(value)).add(typeof readStructure(value));
    outcomes.add(isDamaged);
  }
  assert.deepEqual(outcomes, new Set(['object', 'undefined', true, false]));
});

test('a literal over the limit is refused on its announcement', () => {
  for (const length of [MAX_LITERAL + 1, '9'.repeat(400)]) {
    assert.throws(() => framesOf([bytes(`* 1 FETCH (BODY[] {${length}}\r\n`)]), {
      name: 'LimitError',
      what: 'A literal',
    });
  }
});

test('literals that add up to too much are refused before the one that would not fit', () => {
  const framer = new Framer(assert.fail);
  framer.push(bytes(`* 1 FETCH (BODY[1] {${MAX_LITERAL}}\r\n`));
  framer.push(Buffer.alloc(MAX_LITERAL));
  assert.throws(() => framer.push(bytes(` BODY[2] {${MAX_LITERAL}}\r\n`)), { what: 'A response' });
  const endless = `* LIST ${'{0}\r\n '.repeat(MAX_LITERALS_IN_RESPONSE + 1)}`;
  assert.throws(() => framesOf([bytes(endless)]), { limit: MAX_LITERALS_IN_RESPONSE });
});

test('an endless line is refused at its first byte over the limit', () => {
  const framer = new Framer(assert.fail);
  framer.push(Buffer.alloc(MAX_LINE, 'x'));
  assert.throws(() => framer.push(bytes('x')), { name: 'LimitError', what: 'A response line' });
});
