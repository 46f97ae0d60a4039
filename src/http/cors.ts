import type { Exchange } from './exchange.js';

/** Lets the page that sent a request read its answer, and answers a preflight. Never with cookies. */
export function shareWith({ request: { method, headers }, response }: Exchange): 'answered' | 'open' {
  response
    .setHeader('access-control-allow-origin', headers.origin ?? '')
    .setHeader('access-control-expose-headers', 'www-authenticate, retry-after')
    .setHeader('vary', 'origin');
  if (method !== 'OPTIONS') return 'open';
  response
    .writeHead(204, {
      'access-control-allow-headers': headers['access-control-request-headers'] ?? '',
      'access-control-max-age': '600',
    })
    .end();
  return 'answered';
}
