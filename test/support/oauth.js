import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startFakeImap } from '../fakes/imap/index.js';
import { startFakeIssuer } from '../fakes/issuer.js';
import { commandLine, MAIN, scratchDirectory } from './mcp.js';

/** A configuration file with one OAuth account, whose tokens go in a file beside it. `more` is added to its table. */
export function oauthConfiguration(issuer, server, more = '') {
  const directory = scratchDirectory();
  const [config, tokenFile] = [join(directory, 'config.toml'), join(directory, 'tokens.json')];
  const { user, clientId, clientSecret } = issuer.settings;
  const imap = `localhost:${server.ports.imaps}`;
  const lines = Object.entries({
    label: 'work',
    address: user,
    imap,
    oauth_client_id: clientId,
    oauth_authorize_url: `${issuer.url}/authorize`,
    oauth_device_url: `${issuer.url}/device`,
    oauth_token_url: `${issuer.url}/token`,
    oauth_token_file: 'tokens.json',
  }).map(([key, value]) => `${key} = "${value}"`);
  writeFileSync(config, ['[[account]]', ...lines, more].join('\n'));
  /** Leaves what `mail-mcp login` would. */
  const signIn = () => {
    const grant = { clientId, clientSecret, tokenUrl: `${issuer.url}/token`, refreshToken: issuer.signIn() };
    writeFileSync(tokenFile, JSON.stringify({ grants: { [`${user} on ${imap}`]: grant } }));
  };
  return { args: [`--config=${config}`, `--ca-file=${server.caFile}`], directory, config, tokenFile, signIn };
}

/** An issuer, an IMAP server that takes only its tokens, and a configuration for the two. They stop with `t`. */
export async function startOAuthMailbox(t, { more, ...settings } = {}) {
  const issuer = await startFakeIssuer(settings);
  const server = await startFakeImap({ authenticate: ({ user, token }) => issuer.ownerOf(token) === user });
  t.after(() => Promise.all([issuer.stop(), server.stop()]));
  return { issuer, server, ...oauthConfiguration(issuer, server, more) };
}

/** Runs the command line. `browse` is given the authorization URL, should one be printed. */
export async function cli(words, options, browse) {
  const { args, env } = commandLine(options);
  const child = spawn(process.execPath, [MAIN, ...words, ...args], {
    env,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let output = '';
  let browsing;
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (chunk) => {
      output += chunk;
      const url = /^(http\S+\/authorize\?\S+)\n/m.exec(output)?.[1];
      if (url) browsing ??= browse(url);
    });
  }
  const [status] = await once(child, 'close');
  return { status, output, page: await Promise.resolve(browsing) };
}
