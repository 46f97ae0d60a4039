import type { IncomingMessage } from 'node:http';
import { type Exchange, Refusal, type Service } from './exchange.js';
import { serveMcp } from './mcp.js';

type Handler = (exchange: Exchange, service: Service) => void | Promise<void>;

interface Route {
  readonly path: string;
  readonly methods: Readonly<Record<string, Handler>>;
  /** A health check: it comes under any name, every few seconds, and learns nothing. Neither checked nor logged. */
  readonly isProbe?: boolean;
}

const ROUTES: readonly Route[] = [
  // Without sessions there is no stream to GET and nothing to DELETE; the MCP specification asks for 405 then.
  { path: '/mcp', methods: { POST: serveMcp } },
  { path: '/healthz', methods: { GET: reportHealth, HEAD: reportHealth }, isProbe: true },
  { path: '/metrics', methods: { GET: reportMetrics } },
];

export function findRoute({ url = '' }: IncomingMessage): Route | undefined {
  const [wanted] = url.split('?', 1);
  return ROUTES.find(({ path }) => wanted === path || wanted === `${path}/`);
}

export async function follow(route: Route | undefined, exchange: Exchange, service: Service): Promise<void> {
  const { headers, method = '' } = exchange.request;
  if (!route?.isProbe) service.exposure.check(headers);
  if (!route) throw new Refusal(404, 'Nothing is here. The MCP endpoint is /mcp.');
  const handler = route.methods[method];
  if (!handler) {
    const allow = Object.keys(route.methods).join(', ');
    throw new Refusal(405, `${route.path} takes only ${allow}.`, { headers: { allow } });
  }
  await handler(exchange, service);
}

/** Says nothing of the mail servers: restarting this process would not cure them. */
function reportHealth({ response }: Exchange): void {
  response.writeHead(200, { 'content-type': 'text/plain' }).end('ok\n');
}

async function reportMetrics({ response }: Exchange, { metrics }: Service): Promise<void> {
  if (!metrics) throw new Refusal(404, 'Metrics are off. Switch them on with --metrics.');
  const text = await metrics.metrics();
  response.writeHead(200, { 'content-type': metrics.contentType }).end(text);
}
