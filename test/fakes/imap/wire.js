// Inside the fake, protocol and message data are "byte strings": one character to a byte.

/** Ends a command with a tagged NO or BAD; the message is the whole status. */
export class Refusal extends Error {}

export const bad = (text) => new Refusal(`BAD ${text}`);
export const no = (text) => new Refusal(`NO ${text}`);

export const toBytes = (data) => Buffer.from(data).toString('latin1');
export const fromUtf8 = (bytes) => Buffer.from(bytes, 'latin1').toString();
export const hasEightBit = (bytes) => /[\x80-\xff]/.test(bytes);

export const literal = (bytes) => `{${bytes.length}}\r\n${bytes}`;

export function nstring(bytes) {
  if (bytes === undefined) return 'NIL';
  return /[\0\r\n\x80-\xff]/.test(bytes) ? literal(bytes) : `"${bytes.replace(/["\\]/g, '\\$&')}"`;
}

export function astring(bytes) {
  return /^[\w&+,./[-]+$/.test(bytes) && bytes.toUpperCase() !== 'NIL' ? bytes : nstring(bytes);
}

/** Numbers as a sequence set, in the order given, with ascending runs merged. */
export function sequenceSet(numbers) {
  const runs = [];
  for (const number of numbers) {
    const run = runs.at(-1);
    if (run?.last === number - 1) run.last = number;
    else runs.push({ first: number, last: number });
  }
  return runs.map(({ first, last }) => (first === last ? first : `${first}:${last}`)).join(',');
}

export function internalDate(date) {
  const [, day, month, year, time] = date.toUTCString().split(' ');
  return `"${day}-${month}-${year} ${time} +0000"`;
}

/** Modified UTF-7, RFC 3501 5.1.3. */
export function encodeName(name) {
  return name.replace(/&|[^ -~]+/g, (run) => {
    if (run === '&') return '&-';
    const base64 = Buffer.from(run, 'utf16le').swap16().toString('base64');
    return `&${base64.replaceAll('=', '').replaceAll('/', ',')}-`;
  });
}

/** Undefined unless `bytes` is the one right encoding of some name. */
export function decodeName(bytes) {
  const name = bytes.replace(/&([\w+,]*)-/g, (_, base64) => {
    const units = Buffer.from(base64.replaceAll(',', '/'), 'base64');
    return base64 === '' || units.length % 2 ? '&' : units.swap16().toString('utf16le');
  });
  return encodeName(name) === bytes ? name : undefined;
}
