import { astring, bad, encodeName, nstring } from '../wire.js';
import { readStatusItems, sendStatus } from './folders.js';

/** LIST, with the extensions of RFC 5258, 5819 and 6154. */
export function list(session, reader) {
  const { selection, reference, patterns, returns } = readRequest(session, reader);
  const { user, mode } = session;
  if (patterns.length === 1 && patterns[0] === '') {
    return session.send(`* LIST (\\Noselect) ${nstring(mode.delimiter)} ""`);
  }
  const asked = (option) => selection.includes(option) || Boolean(returns?.has(option));
  for (const folder of matching(session, reference, patterns)) {
    const role = roleAttribute(session, folder);
    const subscribed = user.subscriptions.has(folder.name);
    if (selection.includes('SUBSCRIBED') && !subscribed) continue;
    if (selection.includes('SPECIAL-USE') && !role) continue;
    // Once there are options, Dovecot sends only the attributes that they name.
    const wanted = (option) =>
      !(returns || selection.length > 0) || !mode.onlyRequestedAttributes || asked(option);
    const children = user.descendants(folder).length > 0 ? '\\HasChildren' : '\\HasNoChildren';
    sendFolder(session, 'LIST', folder, [
      !folder.selectable && '\\Noselect',
      asked('SUBSCRIBED') && subscribed && '\\Subscribed',
      session.server.has('CHILDREN') && wanted('CHILDREN') && children,
      wanted('SPECIAL-USE') && role,
    ]);
    if (returns?.has('STATUS') && folder.selectable) sendStatus(session, folder, returns.get('STATUS'));
  }
}

export function listSubscribed(session, reader) {
  const reference = reader.space().astring();
  const pattern = reader.space().pattern();
  reader.end();
  for (const folder of matching(session, reference, [pattern])) {
    if (session.user.subscriptions.has(folder.name)) sendFolder(session, 'LSUB', folder, []);
  }
}

function readRequest(session, reader) {
  const options = (item) => reader.list(item, { mayBeEmpty: true });
  let selection = [];
  if (reader.space().sees(/\(/y)) {
    selection = options(() => readOption(session, reader, ['SUBSCRIBED', 'REMOTE', 'RECURSIVEMATCH'])[0]);
    reader.space();
  }
  const reference = reader.astring();
  const several = reader.space().sees(/\(/y);
  if (several) session.require('LIST-EXTENDED');
  const patterns = several ? reader.list(() => reader.pattern()) : [reader.pattern()];
  const returnOption = () => readOption(session, reader, ['SUBSCRIBED', 'CHILDREN', 'STATUS']);
  const returns = reader.accept(/ RETURN /iy) && new Map(options(returnOption));
  reader.end();
  return { selection, reference, patterns, returns };
}

function readOption(session, reader, allowed) {
  const option = reader.keyword();
  if (option !== 'SPECIAL-USE' && !allowed.includes(option)) throw bad(`Unknown LIST option ${option}`);
  session.require({ STATUS: 'LIST-STATUS', 'SPECIAL-USE': 'SPECIAL-USE' }[option] ?? 'LIST-EXTENDED');
  return [option, option === 'STATUS' ? readStatusItems(session, reader.space()) : undefined];
}

function matching({ user, mode }, reference, patterns) {
  const escape = (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`;
  const wildcards = { '*': '.*', '%': `[^${escape(mode.delimiter)}]*` };
  const sources = patterns.map((pattern) =>
    (reference + pattern).replace(/\W/g, (c) => wildcards[c] ?? escape(c)),
  );
  const source = `^(?:${sources.join('|')})$`;
  return [...user.folders.values()].filter((folder) =>
    new RegExp(source, folder.role === 'inbox' ? 'i' : '').test(encodeName(folder.name)),
  );
}

function roleAttribute({ server }, { role, advertiseRole }) {
  if (!role || role === 'inbox' || !advertiseRole || !server.has('SPECIAL-USE')) return undefined;
  return `\\${role[0].toUpperCase()}${role.slice(1)}`;
}

function sendFolder(session, response, folder, attributes) {
  const { delimiter, quotesNames } = session.mode;
  const name = (quotesNames ? nstring : astring)(encodeName(folder.name));
  session.send(`* ${response} (${attributes.filter(Boolean).join(' ')}) ${nstring(delimiter)} ${name}`);
}
