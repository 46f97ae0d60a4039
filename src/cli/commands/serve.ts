import { Caller } from '../../mcp/caller.js';
import { Audience } from '../../mcp/context.js';
import { Runtime } from '../../mcp/runtime.js';
import { serveStdio } from '../../mcp/sdk/stdio.js';
import { requireServer, type Invocation } from '../settings/index.js';
import { stopSignal } from '../signals.js';

export async function run(invocation: Invocation): Promise<number> {
  requireServer(invocation);
  const { settings, accounts } = invocation;
  const runtime = new Runtime(settings);
  void runtime.indexes().then((indexes) => indexes?.keep(accounts));
  try {
    if (settings.transport === 'http') {
      const { serveHttp } = await import('../../http/server.js');
      await serveHttp(runtime, accounts, stopSignal());
    } else {
      await serveStdio(new Audience(runtime, new Caller('stdio', accounts)), stopSignal());
    }
  } finally {
    await runtime.close();
  }
  return 0;
}
