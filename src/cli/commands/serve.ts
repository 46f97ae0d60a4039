import { Caller } from '../../mcp/caller.js';
import { Audience } from '../../mcp/context.js';
import { Runtime } from '../../mcp/runtime.js';
import { serveStdio } from '../../mcp/sdk/stdio.js';
import { requireServer, type Invocation } from '../settings/index.js';
import { stopSignal } from '../signals.js';

export async function run(invocation: Invocation): Promise<number> {
  requireServer(invocation);
  const runtime = new Runtime(invocation.settings);
  try {
    await serveStdio(new Audience(runtime, new Caller('stdio', invocation.accounts)), stopSignal());
  } finally {
    await runtime.close();
  }
  return 0;
}
