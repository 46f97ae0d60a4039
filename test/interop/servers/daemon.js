// What every real server needs: a scratch directory, ports of its own, and an end when the tests end.
import { spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdtempSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { localCertificate } from '../../fakes/certificate.js';

const START_TIMEOUT = 60_000;

/** Where scripts/install-servers.sh unpacks the servers that cannot be installed side by side. */
export const UNPACKED = process.env.MAIL_TEST_SERVERS ?? '/var/cache/mail-mcp-servers';

// Standard input closes when the test process ends, even by SIGKILL, and that stops the server.
// The last line ends whatever is left of the shell's own process group.
const SUPERVISOR = `
directory=$1; shift
exec 3<&0
"$@" </dev/null 3<&- &
server=$!
{ read -r _ <&3; kill "$server"; sleep 5; kill -KILL "$server"; } >/dev/null 2>&1 &
trap '' PIPE
wait "$server"
(cat "$directory"/*.log 2>/dev/null | tail -n 20 >&2)
rm -rf "$directory" || { sleep 1; rm -rf "$directory"; }
kill -KILL 0`;

export function requireProgram(name, path) {
  if (!existsSync(path)) throw new Error(`${name} is not at ${path}. Run scripts/install-servers.sh.`);
  if (process.getuid() !== 0) throw new Error(`${name} changes user as it starts: run these tests as root.`);
}

/** A new directory that the server's own user can enter, holding cert.pem and key.pem. */
export async function createDirectory(name) {
  const { cert, key, caFile } = await localCertificate();
  const directory = mkdtempSync(join(tmpdir(), `mail-mcp-${name}-`));
  chmodSync(directory, 0o755);
  writeFileSync(join(directory, 'cert.pem'), cert);
  writeFileSync(join(directory, 'key.pem'), key);
  return { directory, caFile };
}

/**
 * A free TCP port for each name. They lie below the range that the system hands out, and the UDP port of the
 * same number is held as a lock, so test files that start servers at the same moment cannot choose alike.
 */
export async function reservePorts(...names) {
  const ports = {};
  for (const name of names) {
    do ports[name] = randomInt(20_000, 32_000);
    while (!(await reserve(ports[name])));
  }
  return ports;
}

async function reserve(port) {
  const lock = createSocket('udp4').unref();
  try {
    await once(lock.bind(port, '127.0.0.1'), 'listening');
    const probe = createServer();
    await once(probe.listen(port, '127.0.0.1'), 'listening');
    await once(probe.close(), 'close');
    return true;
  } catch (error) {
    lock.close();
    if (error.code === 'EADDRINUSE') return false;
    throw error;
  }
}

/** Runs a server in the foreground until it listens on all `ports`. The result stops it and removes `directory`. */
export async function startDaemon({ name, command, directory, ports, env }) {
  const child = spawn('sh', ['-c', SUPERVISOR, 'sh', directory, ...command], {
    detached: true,
    stdio: ['pipe', 'ignore', 'pipe'],
    env: { PATH: process.env.PATH, ...env },
  });
  let output = '';
  let running = true;
  child.stderr.on('data', (chunk) => (output = (output + chunk).slice(-4000)));
  const closed = once(child, 'exit').then(() => (running = false));
  const stop = async () => {
    child.ref();
    child.stdin.destroy();
    await closed;
  };

  const deadline = Date.now() + START_TIMEOUT;
  for (const port of Object.values(ports)) {
    while (!(await listening(port))) {
      if (!running || Date.now() > deadline) {
        await stop();
        throw new Error(`${name} did not start:\n${output}`);
      }
      await sleep(20);
    }
  }
  for (const handle of [child, child.stdin, child.stderr]) handle.unref();
  return stop;
}

async function listening(port) {
  const socket = connect(port, '127.0.0.1');
  try {
    await once(socket, 'connect');
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}
