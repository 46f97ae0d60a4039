import { astring, bad } from '../wire.js';

/** Reads what stands between the brackets of BODY[...] (RFC 3501 6.4.5). */
export function readSection(reader) {
  const number = reader.accept(/[1-9]\d*(?:\.[1-9]\d*)*/y)?.[0];
  const path = number?.split('.').map(Number) ?? [];
  if (number ? !reader.accept(/\./y) : reader.sees(/\]/y)) return { path, label: number ?? '' };
  const kind = reader.expect(/HEADER(?:\.FIELDS(?:\.NOT)?)?|TEXT|MIME/iy, 'a section')[0].toUpperCase();
  if (kind === 'MIME' && !number) throw bad('MIME needs a part number');
  const label = number ? `${number}.${kind}` : kind;
  if (!kind.includes('FIELDS')) return { path, kind, label };
  const names = reader.space().list(() => reader.astring());
  return {
    path,
    kind,
    names: names.map((name) => name.toLowerCase()),
    label: `${label} (${names.map((name) => astring(name.toUpperCase())).join(' ')})`,
  };
}

/** The bytes of a section; none when the message has no such part. */
export function sectionBytes(root, { path, kind, names }) {
  const part = partAt(root, path);
  if (!part) return '';
  if (!kind) return path.length === 0 ? root.bytes : part.body;
  if (kind === 'MIME') return part.head;
  const message = path.length === 0 ? root : part.message;
  if (!message) return '';
  if (kind === 'TEXT') return message.body;
  if (kind === 'HEADER') return message.head;
  const fields = message.fields.filter(({ name }) => names.includes(name) === (kind === 'HEADER.FIELDS'));
  const blankLine = kind === 'HEADER.FIELDS' || /(?:^|\n)\r\n$/.test(message.head) ? '\r\n' : '';
  return fields.map((field) => field.bytes).join('') + blankLine;
}

function partAt(root, path) {
  let part = root;
  let container = root;
  for (const number of path) {
    part = (container?.is('multipart') ? container.children : [container])[number - 1];
    if (!part) return undefined;
    // Dovecot lets a leaf of a multipart be its own part 1, once.
    container = part.message ?? (part === container ? undefined : part);
  }
  return part;
}
