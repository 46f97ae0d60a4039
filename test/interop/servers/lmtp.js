import { connect } from 'node:net';
import { createInterface } from 'node:readline';

/** Delivers `raw` to `address` as a mail transfer agent would (RFC 2033), so that Sieve scripts run. */
export async function deliverByLmtp(port, address, raw, { from = 'sender@example.net' } = {}) {
  const socket = connect(port, '127.0.0.1');
  const lines = createInterface({ input: socket })[Symbol.asyncIterator]();
  const expect = async (code) => {
    let line;
    do line = (await lines.next()).value ?? 'the connection closed';
    while (line[3] === '-');
    if (!line.startsWith(code)) throw new Error(`Delivery to ${address} failed: ${line}`);
  };
  const text = Buffer.from(raw)
    .toString('latin1')
    .replace(/\r?\n$/, '');
  const data = text.split(/\r?\n/).map((line) => `${line.startsWith('.') ? '.' : ''}${line}\r\n`);
  try {
    await expect('220');
    for (const command of ['LHLO localhost', `MAIL FROM:<${from}>`, `RCPT TO:<${address}>`]) {
      socket.write(`${command}\r\n`);
      await expect('250');
    }
    socket.write('DATA\r\n');
    await expect('354');
    socket.write(`${data.join('')}.\r\n`, 'latin1');
    await expect('250');
  } finally {
    socket.destroy();
  }
}
