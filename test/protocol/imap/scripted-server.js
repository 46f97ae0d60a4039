// A server that knows no IMAP: it answers each line with the next bytes of its script.
import { once } from 'node:events';
import { createServer } from 'node:net';
import { ImapClient } from '#dist/protocol/imap/index.js';

export const OK = '$TAG OK done';

/** Text as its UTF-8 bytes, one to a character, which is how scripts and received lines are written. */
export const utf8 = (text) => Buffer.from(text).toString('latin1');

/**
 * Each reply is a line, a list of lines, or a function of `{ tag, socket }` that returns either or nothing.
 * `$TAG` stands for the latest tag. `received` gathers the client's lines without their tags.
 */
export async function startScripted(t, greeting, replies = []) {
  const received = [];
  const sockets = [];
  const script = [...replies];
  const server = createServer({ noDelay: true }, (socket) => {
    let [tag, pending] = ['', ''];
    const send = (lines = []) => {
      const text = [lines].flat().map((line) => `${line.replaceAll('$TAG', tag)}\r\n`);
      socket.write(text.join(''), 'latin1');
    };
    sockets.push(socket.on('error', () => {}));
    socket.on('data', (chunk) => {
      const lines = (pending + chunk.toString('latin1')).split('\r\n');
      pending = lines.pop();
      for (const line of lines) {
        tag = /^a\d+(?= )/.exec(line)?.[0] ?? tag;
        received.push(line.replace(/^a\d+ /, ''));
        const reply = script.length > 0 ? script.shift() : '$TAG BAD the script has ended';
        send(typeof reply === 'function' ? reply({ tag, socket }) : reply);
      }
    });
    send(greeting);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return { received, options: { host: '127.0.0.1', port: server.address().port, tls: 'none' } };
}

/** A client connected to a scripted server that offers `capabilities` and calls itself `name`. */
export async function scripted(t, replies, { capabilities = '', name = 'Mail' } = {}) {
  const greeting = `* OK [CAPABILITY IMAP4rev1 ${capabilities}] ${name} ready`;
  const { received, options } = await startScripted(t, greeting, replies);
  return { client: await ImapClient.connect(options), received };
}

/** A reply that is never sent, and a promise of `{ tag, socket }` for when its line has arrived. */
export function held() {
  let reply;
  const arrived = new Promise((resolve) => (reply = resolve));
  return { reply, arrived };
}
