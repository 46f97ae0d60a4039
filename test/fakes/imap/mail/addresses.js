import { unquote } from './part.js';

const TOKEN = /"(?:[^"\\]|\\.)*"?|\((?:[^()\\]|\\.|\([^()]*\))*\)|<[^>]*>?|[,:;]|[^ \t"(<,:;]+/g;

/**
 * An address field (RFC 5322 3.4) as ENVELOPE has it: `{ name, mailbox, host }`, where a group opens with
 * only a mailbox and closes with nothing at all.
 */
export function parseAddresses(field) {
  const addresses = [];
  let tokens = [];
  let inGroup = false;
  for (const token of [...(field.match(TOKEN) ?? []), ';']) {
    if (token === ':' && !inGroup) {
      addresses.push({ mailbox: phrase(tokens) });
      inGroup = true;
    } else if (token === ',' || token === ';') {
      if (tokens.some((other) => !isComment(other))) addresses.push(parseMailbox(tokens));
      if (token === ';' && inGroup) addresses.push({});
      inGroup &&= token === ',';
    } else {
      tokens.push(token);
      continue;
    }
    tokens = [];
  }
  return addresses;
}

const isComment = (token) => token.startsWith('(');

function phrase(tokens, separator = ' ') {
  const words = tokens.filter((token) => !isComment(token));
  return words.map((word) => (word.startsWith('"') ? unquote(word) : word)).join(separator);
}

function parseMailbox(tokens) {
  const angle = tokens.findIndex((token) => token.startsWith('<'));
  const name = angle < 0 ? tokens.findLast(isComment)?.slice(1, -1) : phrase(tokens.slice(0, angle));
  const address = phrase(angle < 0 ? tokens : (tokens[angle].replace(/^<|>$/g, '').match(TOKEN) ?? []), '');
  const at = address.lastIndexOf('@');
  // The placeholders are Dovecot's: a NIL host would read as the start of a group.
  return {
    name: name || undefined,
    mailbox: (at < 0 ? address : address.slice(0, at)) || 'MISSING_MAILBOX',
    host: (at < 0 ? '' : address.slice(at + 1)) || 'MISSING_DOMAIN',
  };
}
