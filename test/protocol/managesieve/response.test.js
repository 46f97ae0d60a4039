import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ResponseReader } from '#dist/protocol/managesieve/response.js';
import { readAll } from '../../support/lock-step-client.js';
import { seeded } from '../../support/random.js';

const read = (chunks) =>
  readAll(new ResponseReader(), chunks).map(({ data, ...status }) => ({
    ...status,
    data: data.map((line) => line.map(({ text }) => text)),
  }));

test('responses read the same however their strings are written and their bytes are cut', () => {
  const random = seeded(5804);
  const text = () => random.text(['OK', '\r\n', '\n', '"', '\\', '{3}', '(', ')', ' ', 'я', '😀', 'a'], 0, 8);
  const write = (value) =>
    /\n/.test(value) || random.chance()
      ? `{${Buffer.byteLength(value)}${random.pick(['', '+'])}}\r\n${value}`
      : `"${value.replace(/["\\]/g, '\\$&')}"`;
  const line = (words) => `${words.join(' ')}\r\n`;
  for (let round = 0; round < 500; round++) {
    const responses = random.list(1, 4, () => ({
      status: random.pick(['OK', 'NO', 'BYE']),
      ...random.pick([
        { code: undefined, argument: undefined },
        { code: 'QUOTA/MAXSIZE', argument: undefined },
        { code: 'TAG', argument: text() },
      ]),
      text: text().trim(),
      data: random.list(0, 3, () => random.list(1, 2, text)),
    }));
    const wire = responses.flatMap(({ status, code, argument, text: words, data }) => {
      const name = code && random.pick([code, code.toLowerCase(), write(code)]);
      const bracket = code ? [`(${argument === undefined ? name : `${name} ${write(argument)}`})`] : [];
      const last = [random.pick([status, status.toLowerCase()]), ...bracket, write(words)];
      return [...data.map((strings) => line(strings.map(write))), line(last)];
    });
    const bytes = Buffer.from(wire.join(''));
    for (const longest of [1, 9, bytes.length])
      assert.deepEqual(read(random.split(bytes, longest)), responses);
  }
});

test('bare LF, blank lines and unquoted words are tolerated', () => {
  const [response] = read(['\r\n"a"  active \nno (trylater) "Busy," sorry\n']);
  assert.deepEqual(response, {
    status: 'NO',
    code: 'TRYLATER',
    argument: undefined,
    text: 'Busy, SORRY',
    data: [['a', 'ACTIVE']],
  });
});

test('names that Cyrus lists without escaping are read whole', () => {
  const [{ data }] = read(['"a "b" \\" ACTIVE\r\n"a "" b"\r\n"say "hi""\r\nOK\r\n']);
  assert.deepEqual(data, [['a "b" \\', 'ACTIVE'], ['a "" b'], ['say "hi"']]);
});

test('noise is read or refused with a typed error', () => {
  const random = seeded(4190);
  const outcomes = new Set();
  for (let round = 0; round < 2000; round++) {
    const noise = random.text(
      ['OK', 'NO', ' ', '"', '\\', '{', '}', '2', '99999999', '(', ')', '\r\n', '\0'],
      1,
      12,
    );
    try {
      outcomes.add(typeof read([noise]));
    } catch (error) {
      assert.match(error.name, /^(ProtocolError|LimitError)$/);
      outcomes.add(error.name);
    }
  }
  assert.ok(outcomes.has('object') && outcomes.has('ProtocolError'));
});

for (const { what, wire, error } of [
  { what: 'another protocol', wire: '* OK IMAP ready\r\n', error: { name: 'ProtocolError' } },
  { what: 'an unclosed string', wire: '"name\r\n', error: { name: 'ProtocolError' } },
  { what: 'an endless line', wire: 'a'.repeat(70_000), error: { name: 'LimitError', limit: 65_536 } },
  {
    what: 'a huge literal, as soon as it is announced',
    wire: '{20000000}\r\n',
    error: { name: 'LimitError', limit: 2 ** 24 },
  },
  { what: 'an endless list', wire: '"a"\r\n'.repeat(100_001), error: { name: 'LimitError', limit: 100_000 } },
  {
    what: 'endless blank lines',
    wire: '\r\n'.repeat(100_001),
    error: { name: 'LimitError', limit: 100_000 },
  },
]) {
  test(`refuses ${what}`, () => assert.throws(() => read([wire]), error));
}
