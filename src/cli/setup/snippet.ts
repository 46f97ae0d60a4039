import { fileURLToPath } from 'node:url';
import { stringify } from 'smol-toml';
import type { Surroundings } from './draft.js';

const MAIN = fileURLToPath(new URL('../main.js', import.meta.url));

const json = (value: unknown): string => JSON.stringify(value, undefined, 2);

/** Prints the entry for the person's MCP client. Paths are whole, for a desktop application has no shell's PATH. */
export async function showSnippet(
  config: string,
  variables: Readonly<Record<string, string>>,
  { terminal }: Surroundings,
): Promise<void> {
  const command = process.execPath;
  const args = [MAIN, `--config=${config}`];
  const env = Object.keys(variables).length > 0 ? variables : undefined;
  const mail = { command, args, ...(env && { env }) };
  const clients = {
    claude: ['.mcp.json, claude_desktop_config.json or .cursor/mcp.json', json({ mcpServers: { mail } })],
    codex: ['~/.codex/config.toml', stringify({ mcp_servers: { mail } }).trim()],
    opencode: [
      'opencode.json',
      json({ mcp: { mail: { type: 'local', command: [command, ...args], environment: env } } }),
    ],
  } as const;
  const [file, text] =
    clients[
      await terminal.one('Which MCP client do you use?', [
        { value: 'claude', label: 'Claude, Cursor or another that has "mcpServers"' },
        { value: 'codex', label: 'Codex' },
        { value: 'opencode', label: 'opencode' },
      ])
    ];
  terminal.say('step', `Put this in ${file}, and restart the client:`);
  terminal.verbatim(text);
}
