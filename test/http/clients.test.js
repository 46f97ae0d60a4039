// Both generations of the SDK's client, on both transports of the shipped entry point.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import * as second from '@modelcontextprotocol/client';
import * as secondStdio from '@modelcontextprotocol/client/stdio';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { startFakeImap } from '../fakes/imap/index.js';
import { HEADER_AUTH, loginOf, spawnHttp } from '../support/http.js';
import { mail } from '../support/mail.js';
import { createMailbox } from '../support/mailbox.js';
import { commandLine, MAIN } from '../support/mcp.js';

let server, box, uid;
before(async () => {
  server = await startFakeImap();
  box = await createMailbox(server);
  uid = await box.append('INBOX', mail({ subject: 'Счёт', text: 'Paid in full' }));
  await box.close();
});
after(() => server.stop());

const GENERATIONS = {
  '1.x': { Client, StdioClientTransport, StreamableHTTPClientTransport },
  '2.x': { ...second, ...secondStdio },
  '2.x, negotiating,': { ...second, ...secondStdio, options: { versionNegotiation: { mode: 'auto' } } },
};

const TRANSPORTS = {
  stdio(_, sdk) {
    const { args, env } = commandLine({ server, box });
    return new sdk.StdioClientTransport({ command: process.execPath, args: [MAIN, ...args], env });
  },
  async HTTP(t, sdk) {
    const { url } = await spawnHttp(t, { server, args: [HEADER_AUTH] });
    return new sdk.StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: loginOf(box) } });
  },
};

for (const [generation, sdk] of Object.entries(GENERATIONS)) {
  for (const [name, transport] of Object.entries(TRANSPORTS)) {
    test(`client ${generation} reads mail over ${name}`, async (t) => {
      const client = new sdk.Client({ name: 'test', version: '1' }, sdk.options);
      await client.connect(await transport(t, sdk));
      t.after(() => client.close());
      assert.equal(client.getServerVersion().name, 'mail-mcp');
      assert.ok((await client.listTools()).tools.some((tool) => tool.name === 'get_message'));
      const found = await client.callTool({ name: 'get_message', arguments: { uid } });
      assert.match(found.content[0].text, /Subject: Счёт[^]*Paid in full/);
      const missing = await client.callTool({ name: 'get_message', arguments: { uid: uid + 1 } });
      assert.equal(missing.isError, true);
    });
  }
}
