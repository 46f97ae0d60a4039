import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import { Keychain } from '#dist/accounts/keychain.js';
import { Terminal } from '#dist/cli/terminal.js';

export const [DOWN, ENTER, SPACE, CTRL_C] = ['\x1b[B', '\r', ' ', '\x03'];

/** Someone at the real prompts. `answer` waits for a question and presses keys; `sees` waits and gives the match. */
export function personAtTerminal() {
  const input = new PassThrough();
  const output = Object.assign(new PassThrough({ encoding: 'utf8' }), { columns: 500 });
  const over = new AbortController();
  let screen = '';
  let read = 0;
  output.on('data', (text) => (screen += stripVTControlCharacters(text)));
  async function sees(pattern) {
    while (!pattern.test(screen.slice(read))) {
      await once(output, 'data', over).catch(() => {
        if (!pattern.test(screen.slice(read))) throw new Error(`Never saw ${pattern} in:\n${screen}`);
      });
    }
    const match = pattern.exec(screen.slice(read));
    read += match.index + match[0].length;
    return match;
  }
  return {
    terminal: new Terminal({ input, output }),
    screen: () => screen,
    leave: () => setImmediate(() => over.abort()),
    sees,
    answer: async (question, ...keys) => {
      // The open question, whichever it is, so that an unexpected one fails the test and does not hang it.
      const [, asked] = await sees(/(?:◆|\*) {2}(.*)\n(?:[│|].*\n)+[└—][^\n]*\n/);
      if (!question.test(asked)) throw new Error(`Expected ${question} in:\n${screen}`);
      for (const key of keys) input.write(key);
    },
    press: (...keys) => keys.forEach((key) => input.write(key)),
  };
}

/** A keychain in memory, which like Windows' holds 2,560 bytes in an entry and keeps passwords in UTF-16. */
export function fakeKeychain() {
  const entries = new Map();
  const store = async (name, value, bytes) => {
    if (bytes > 2560) throw new Error('too long');
    entries.set(name, value);
  };
  const keychain = new Keychain(async (_service, name) => ({
    getPassword: async () => entries.get(name) ?? null,
    setPassword: (password) => store(name, password, password.length * 2),
    getSecret: async () => (entries.has(name) ? [...Buffer.from(entries.get(name))] : null),
    setSecret: (bytes) => store(name, Buffer.from(bytes).toString(), bytes.length),
  }));
  return { keychain, entries };
}
