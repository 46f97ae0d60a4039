// Thunderbird's config-v1.1.xml, in which a domain describes its servers.
import { SaxesParser } from 'saxes';
import type { ProfileFields } from '../profile.js';
import { request, type WebOptions } from '../web.js';

const MAX_REDIRECTS = 3;
const TLS_MODES = new Map([
  ['ssl', 'tls'],
  ['starttls', 'starttls'],
]);

/** The text of each child of an `incomingServer` or `outgoingServer`, by lower-case name, and its `type`. */
type Server = Map<string, string>;

export interface Described {
  readonly fields: ProfileFields;
  readonly login?: string;
}

/** Only ever over HTTPS: whoever writes this file chooses where the password goes. */
export async function fetchAutoconfig(
  url: URL,
  address: string,
  web: WebOptions,
  redirects = 0,
): Promise<Described | undefined> {
  if (url.protocol !== 'https:' || redirects > MAX_REDIRECTS) return undefined;
  const { status, location, text } = await request(url, web);
  if (status === 200) return parseAutoconfig(text, address);
  return location === undefined
    ? undefined
    : fetchAutoconfig(new URL(location, url), address, web, redirects + 1);
}

function parseAutoconfig(xml: string, address: string): Described | undefined {
  const at = address.lastIndexOf('@');
  const placeholders = new Map([
    ['%EMAILADDRESS%', address],
    ['%EMAILLOCALPART%', address.slice(0, at)],
    ['%EMAILDOMAIN%', address.slice(at + 1)],
  ]);
  const field = (server: Server, name: string): string =>
    (server.get(name) ?? '').replace(/%\w+%/g, (word) => placeholders.get(word) ?? word);
  const mode = (server: Server | undefined): string | undefined =>
    TLS_MODES.get(server?.get('sockettype')?.toLowerCase() ?? '');
  const place = (server: Server): string => `${field(server, 'hostname')}:${field(server, 'port')}`;

  // They are listed in the order of preference. One without encryption is passed over.
  const servers = serversIn(xml).filter(mode);
  const [imap, smtp] = ['imap', 'smtp'].map((type) => servers.find((server) => server.get('type') === type));
  if (!imap) return undefined;
  const login = field(imap, 'username');
  return {
    fields: { imap: place(imap), tls: mode(imap), smtp: smtp && place(smtp), smtp_tls: mode(smtp) },
    login: /^[^\p{C}%]{1,320}$/u.test(login) ? login : undefined,
  };
}

function serversIn(xml: string): Server[] {
  const servers: Server[] = [];
  let server: Server | undefined;
  let text = '';
  const isServer = (name: string): boolean => name === 'incomingServer' || name === 'outgoingServer';
  const parser = new SaxesParser();
  parser.on('opentag', ({ name, attributes }) => {
    text = '';
    if (isServer(name)) servers.push((server = new Map([['type', attributes.type ?? '']])));
  });
  parser.on('text', (more) => (text += more));
  parser.on('cdata', (more) => (text += more));
  parser.on('closetag', ({ name }) => {
    if (isServer(name)) server = undefined;
    else server?.set(name.toLowerCase(), text.trim());
  });
  parser.write(xml.trim()).close();
  return servers;
}
