import assert from 'node:assert/strict';
import { test } from 'node:test';
import { decodePartText } from '#dist/mime/text.js';
import { createTransferDecoder, decodedSize, decodeTransfer } from '#dist/mime/transfer.js';
import { seeded } from '../support/random.js';

const decode = (text, encoding, options) => decodeTransfer(Buffer.from(text), encoding, options).toString();

for (const [encoding, encoded, expected] of [
  ['base64', 'aGVs\r\nbG8=\r\n', 'hello'],
  ['base64', 'aGVsbG8', 'hello'],
  ['base64', 'YQ==\nYg==\nYw==', 'abc'],
  ['BASE64', 'aG!Vs-bG 8=', 'hello'],
  ['quoted-printable', 'caf=C3=a9=\r\n au=  \nlait \t\r\nx=20\n=', 'café aulait\r\nx \n'],
  ['quoted-printable', 'id=3D247164', 'id=247164'],
  ['quoted-printable', '1 = 2 =G1 ==41 =4', '1 = 2 =G1 =A =4'],
  ['x-uuencode', 'Here it is\r\nbegin 644 a.txt\r\n%:&5L;&\\`\r\n`\r\nend\r\nBYE', 'hello'],
  ['uuencode', 'begin 644 a\n"80\n', 'a\0'],
  ['8bit', 'é=41', 'é=41'],
  ['x-unknown', 'YQ==', 'YQ=='],
]) {
  test(`${encoding} ${JSON.stringify(encoded)}`, () => assert.equal(decode(encoded, encoding), expected));
}

test('cut input loses only its unfinished end', () => {
  assert.equal(decode('caf=C', 'quoted-printable', { cut: true }), 'caf');
  assert.equal(decode('aGVsbG', 'base64', { cut: true }), 'hel');
});

test('the result does not depend on where chunks are cut', () => {
  const random = seeded(6);
  const pieces = ['=', '=', '4', '1', 'A', 'g', ' ', '\t', '\r', '\n', '\r\n', '#86)C', 'end'];
  for (let round = 0; round < 2000; round++) {
    const bytes = Buffer.from(random.text(pieces, 0, 30));
    for (const encoding of ['base64', 'quoted-printable', 'x-uuencode', 'binary']) {
      const whole = decodeTransfer(bytes, encoding);
      const decoder = createTransferDecoder(encoding);
      const chunks = random.split(bytes, random.int(1, 6)).map((chunk) => decoder.update(chunk));
      assert.deepEqual(Buffer.concat([...chunks, decoder.end()]), whole);
      const start = decodeTransfer(bytes.subarray(0, random.int(0, bytes.length)), encoding, { cut: true });
      assert.deepEqual(start, whole.subarray(0, start.length));
    }
  }
});

test('decoded sizes are estimated from the encoding', () => {
  assert.equal(decodedSize({ size: 7800, encoding: 'base64' }), 5700);
  assert.equal(decodedSize({ size: 7800, encoding: '7bit' }), 7800);
  assert.equal(decodedSize({ size: undefined, encoding: 'base64' }), undefined);
});

function textOf(content, parameters, { type = 'text/plain', encoding = '8bit' } = {}) {
  const part = { type, encoding, parameters: new Map(Object.entries(parameters)) };
  return decodePartText(part, Buffer.from(content, 'latin1'));
}

test('flowed text is joined within a quote depth', () => {
  const flowed = '>> a \r\n>> b \r\n> c\r\n>\r\n From d \r\ne \r\n-- \r\nAnn\r\n';
  assert.equal(textOf(flowed, { format: 'Flowed' }), '>> a b \n> c\n>\nFrom d e \n-- \nAnn\n');
  assert.equal(textOf('Donau \nschiff  \nahoi', { format: 'flowed', delsp: 'yes' }), 'Donauschiff ahoi');
  assert.equal(textOf('a \r\nb\rc', {}), 'a \nb\nc');
});

test("an HTML part's own label beats its meta tag, which beats none", () => {
  const last = (tag, parameters) => textOf(`${tag}\xb1`, parameters, { type: 'text/html' }).at(-1);
  assert.equal(last('<META charset="iso-8859-2">', {}), 'ą');
  assert.equal(last('<meta charset="iso-8859-2">', { charset: 'iso-8859-5' }), 'Б');
  assert.equal(last('<meta charset="utf-16">', {}), '±');
});

test('text that is only labelled base64 is shown as it is', () => {
  assert.equal(textOf('See you on Monday', {}, { encoding: 'base64' }), 'See you on Monday');
  assert.equal(textOf('aGVs bG8g YWxs IQ==', {}, { encoding: 'base64' }), 'hello all!');
});
