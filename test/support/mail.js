// Builds raw messages for tests. It shares no code with the product, so a fault there cannot cancel out here.

let serial = 0;

const isAscii = (text) => /^[ -~]*$/.test(text);
const base64Lines = (content) =>
  Buffer.from(content).toString('base64').replace(/.{76}/g, '$&\r\n').trimEnd();

/** RFC 2047 words of whole characters, where the text is not printable ASCII. */
export function encodedWords(text) {
  if (isAscii(text)) return text;
  const words = text
    .match(/[^]{1,11}/gu)
    .map((piece) => `=?UTF-8?B?${Buffer.from(piece).toString('base64')}?=`);
  return words.join('\r\n ');
}

/** One address or an array, each `a@example.org` or `Name <a@example.org>`. */
function addresses(value) {
  return [value]
    .flat()
    .map((address) =>
      address.replace(/^([^]*) (<[^<]*>)$/, (_, name, spec) => `${encodedWords(name)} ${spec}`),
    )
    .join(', ');
}

function entity(fields, body) {
  const present = Object.entries(fields).filter(([, value]) => value !== undefined && value !== null);
  const lines = present.flatMap(([name, values]) => [values].flat().map((value) => `${name}: ${value}\r\n`));
  return `${lines.join('')}\r\n${body}`;
}

function textPart(subtype, text) {
  const plain = /^[\t\n -~]*$/.test(text) && text.split('\n').every((line) => line.length < 990);
  const lines = text.replace(/\r?\n/g, '\r\n');
  const fields = {
    'Content-Type': `text/${subtype}; charset=utf-8`,
    'Content-Transfer-Encoding': plain ? '7bit' : 'base64',
  };
  return { fields, body: plain ? lines : base64Lines(lines) };
}

function filenameParameter(filename) {
  if (filename === undefined) return '';
  if (isAscii(filename)) return `; filename="${filename.replace(/["\\]/g, '\\$&')}"`;
  return `; filename*=utf-8''${Buffer.from(filename).toString('hex').replace(/../g, '%$&')}`;
}

function attachmentPart({ filename, type = 'application/octet-stream', content = '', inline = false, id }) {
  // RFC 2046 section 5.2.1: an enclosed message is never base64.
  const enclosed = type.startsWith('message/');
  const fields = {
    'Content-Type': type,
    'Content-Disposition': `${inline ? 'inline' : 'attachment'}${filenameParameter(filename)}`,
    'Content-ID': id,
    'Content-Transfer-Encoding': enclosed ? '8bit' : 'base64',
  };
  return { fields, body: enclosed ? String(content) : base64Lines(content) };
}

function multipart(subtype, parts) {
  if (parts.length === 1) return parts[0];
  const boundary = `=_${subtype}_${++serial}_`;
  const body = parts.map((part) => `--${boundary}\r\n${entity(part.fields, part.body)}\r\n`).join('');
  return {
    fields: { 'Content-Type': `multipart/${subtype}; boundary="${boundary}"` },
    body: `${body}--${boundary}--\r\n`,
  };
}

/**
 * A raw message, as a string with CRLF line ends. Every field has a default, and `null` leaves a header out.
 * `date` is the Date header (anything that `new Date` takes), not the time of arrival. `headers` are written as they
 * are, an array giving one line for each value. An attachment is `{ filename, type, content, inline, id }`.
 */
export function mail({
  from = 'Alice <alice@example.org>',
  to = 'me@example.org',
  cc = null,
  subject = 'Hello',
  date = '2026-03-02T09:00:00Z',
  messageId = `<message-${++serial}@example.org>`,
  headers = {},
  html,
  text = html === undefined ? 'Hello there.' : undefined,
  attachments = [],
} = {}) {
  const bodies = Object.entries({ plain: text, html })
    .filter(([, content]) => content !== undefined)
    .map(([subtype, content]) => textPart(subtype, content));
  const root = multipart('mixed', [multipart('alternative', bodies), ...attachments.map(attachmentPart)]);
  const fields = {
    From: from && addresses(from),
    To: to && addresses(to),
    Cc: cc && addresses(cc),
    Subject: subject && encodedWords(subject),
    Date: date && new Date(date).toUTCString().replace('GMT', '+0000'),
    'Message-ID': messageId,
    'MIME-Version': '1.0',
    ...root.fields,
    ...headers,
  };
  return entity(fields, root.body);
}
