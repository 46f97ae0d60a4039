// A distant server, made of a near one. It passes TLS through, so handshakes cost what they would.
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

export const ROUND_TRIP = 40;
const QUIET = 2_000;

/**
 * Stands before `port` on loopback. `counts.roundTrips` grows whenever a client speaks after hearing from the server,
 * and `counts.bytes` by what the server sends, with TLS framing. Bandwidth is not limited. `quiet()` waits
 * until the server has sent nothing for a while.
 */
export async function startDelayingProxy(port) {
  const counts = { roundTrips: 0, bytes: 0, open: 0, peak: 0 };
  const listener = createServer({ noDelay: true, allowHalfOpen: true }, (client) => {
    const server = connect({ host: '127.0.0.1', port, noDelay: true, allowHalfOpen: true });
    counts.peak = Math.max(counts.peak, ++counts.open);
    client.once('close', () => counts.open--);
    let heard = true;
    client.on('data', () => {
      if (heard) counts.roundTrips++;
      heard = false;
    });
    // Loopback has completed TCP's handshake at once, so the first bytes wait for it here.
    relay(client, server, performance.now() + ROUND_TRIP);
    relay(server, client, 0, (chunk) => {
      heard = true;
      counts.bytes += chunk.length;
    });
  });
  await once(listener.listen(0, '127.0.0.1').unref(), 'listening');
  const quiet = async () => {
    for (let before; before !== counts.bytes; await sleep(QUIET)) before = counts.bytes;
  };
  return { port: listener.address().port, counts, quiet };
}

function relay(from, to, notBefore, onDelivery) {
  let queue = Promise.resolve();
  const later = (action) => {
    const wait = Math.max(0, notBefore - performance.now()) + ROUND_TRIP / 2;
    const due = new Promise((resolve) => setTimeout(resolve, wait));
    queue = queue.then(() => due).then(action);
  };
  from.on('error', () => from.destroy());
  from.on('end', () => later(() => to.end()));
  from.on('close', () => later(() => to.destroySoon()));
  from.on('data', (chunk) =>
    later(() => {
      onDelivery?.(chunk);
      to.write(chunk);
    }),
  );
}
