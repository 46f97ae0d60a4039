// Enough of a Sieve compiler to refuse the mistakes that people make, in the manner of Pigeonhole.

const TOKEN =
  /\s+|#[^\n]*|\/\*[^]*?\*\/|"(?:[^"\\]|\\[^])*"|text:[^\n]*\n(?:[^\n]*\n)*?\.\r?\n|:?[a-z_]\w*|\d+[kmg]?|[;,()[\]{}]/iy;
const CLOSERS = { '(': ')', '[': ']', '{': '}' };
const BLOCKS = new Set(['if', 'elsif', 'else']);

/** Each command, with the extension that it needs. */
const COMMANDS = new Map([
  ...['require', 'stop', 'keep', 'discard', 'redirect', ...BLOCKS].map((name) => [name, undefined]),
  ...['fileinto', 'reject', 'ereject', 'vacation', 'include'].map((name) => [name, name]),
  ...['setflag', 'addflag', 'removeflag'].map((name) => [name, 'imap4flags']),
  ['set', 'variables'],
  ['notify', 'enotify'],
  ['return', 'include'],
]);

/** `{ error }`, `{ warning }` or `{}`. */
export function compile(script, extensions) {
  const required = new Set();
  const open = [];
  let command;
  let line = 1;
  let warning;
  const error = (text) => ({ error: `line ${line}: error: ${text}.\r\nerror: validation failed.\r\n` });
  for (let offset = 0; offset < script.length; offset = TOKEN.lastIndex) {
    TOKEN.lastIndex = offset;
    const token = TOKEN.exec(script)?.[0];
    if (token === undefined) return error(`unexpected character ${script[offset]}`);
    const word = token.toLowerCase();
    if (/^[\s#/]/.test(token)) {
      // White space and comments only move the line number on.
    } else if (command === undefined && token !== '}') {
      if (!COMMANDS.has(word)) return error(`unknown command '${token}'`);
      const needs = COMMANDS.get(word);
      if (needs && !required.has(needs)) return error(`unknown command '${token}' (require "${needs}")`);
      command = word;
    } else if (token === ';' || token === '{') {
      if (BLOCKS.has(command) !== (token === '{')) return error(`unexpected '${token}' after ${command}`);
      if (token === '{') open.push('}');
      command = undefined;
    } else if (token === '(' || token === '[') open.push(CLOSERS[token]);
    else if (')]}'.includes(token)) {
      if (open.pop() !== token || (token === '}' && command)) return error(`unexpected '${token}'`);
    } else if (command === 'require' && token.startsWith('"')) {
      const name = token.slice(1, -1);
      if (!extensions.includes(name)) return error(`require command: unknown Sieve capability '${name}'`);
      required.add(name);
    } else if (COMMANDS.has(word)) return error(`expected ';' but found '${token}'`);
    else if (
      COMMANDS.get(command) === 'imap4flags' &&
      /^"\\\\(?!seen|answered|flagged|deleted|draft)/.test(word)
    ) {
      warning = `line ${line}: warning: IMAP flag ${token} is invalid and will be ignored.\r\n`;
    }
    line += token.split('\n').length - 1;
  }
  return command || open.length > 0 ? error('unexpected end of file') : { warning };
}
