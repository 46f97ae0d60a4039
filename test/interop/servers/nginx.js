import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createDirectory, requireProgram, reservePorts, startDaemon, UNPACKED } from './daemon.js';

const PROGRAM = join(UNPACKED, 'nginx/usr/sbin/nginx');
const TEMPORARY = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'];

/** The `nginx` code blocks of a page under docs/. */
export function nginxBlocks(page) {
  const text = readFileSync(new URL(`../../../docs/${page}`, import.meta.url), 'utf8');
  return [...text.matchAll(/^```nginx\n([^]*?)^```$/gm)].map(([, block]) => block);
}

/**
 * A throw-away nginx on loopback, without TLS. `http` and `server` are the contents of those blocks. It has one
 * worker, so upstreams strictly take turns, and it names those that it tried in the header `X-Upstream`.
 */
export async function startNginx({ http = '', server }) {
  requireProgram('nginx', PROGRAM);
  const { directory } = await createDirectory('nginx');
  const ports = await reservePorts('http');
  const file = join(directory, 'nginx.conf');
  writeFileSync(
    file,
    `daemon off;
    pid nginx.pid;
    events {}
    http {
      access_log off;
      ${TEMPORARY.map((name) => `${name}_temp_path ${name};`).join('\n')}
      add_header X-Upstream $upstream_addr always;
      ${http}
      server {
        listen 127.0.0.1:${ports.http};
        ${server}
      }
    }`,
  );
  const command = [PROGRAM, '-p', directory, '-c', file, '-e', join(directory, 'error.log')];
  const stop = await startDaemon({ name: 'nginx', command, directory, ports });
  return { url: `http://127.0.0.1:${ports.http}/mcp`, stop };
}
