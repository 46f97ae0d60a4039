import { readFileSync } from 'node:fs';
import { LineBuffer } from '#dist/protocol/line-buffer.js';

export const ANN = { user: 'ann@example.org', password: 'secret' };

/** A ManageSieve or SMTP client that trusts `server`, and is closed when the test `t` ends. */
export async function connectClient(t, Client, server, options) {
  const client = await Client.connect({
    host: server.host,
    ca: readFileSync(server.caFile, 'utf8'),
    ...options,
  });
  t.after(() => client.close());
  return client;
}

/** Every reply that `reader` finds as `chunks` arrive. */
export function readAll(reader, chunks) {
  const input = new LineBuffer();
  const replies = [];
  for (const chunk of chunks) {
    input.push(Buffer.from(chunk));
    for (let reply = reader.read(input); reply; reply = reader.read(input)) replies.push(reply);
  }
  return replies;
}
