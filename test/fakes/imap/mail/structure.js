import { nstring } from '../wire.js';
import { parseAddresses } from './addresses.js';
import { parseParameterized } from './part.js';

const tidy = (text) => text?.replace(/[ \t]+/g, ' ').replace(/^ | $/g, '');

/** ENVELOPE, RFC 3501 7.4.2. */
export function envelope(part) {
  const text = (name) => nstring(part.headers(name).at(-1));
  const addresses = (name) => addressList(part.headers(name).flatMap(parseAddresses));
  const from = addresses('from') ?? 'NIL';
  const fields = [
    text('date'),
    nstring(tidy(part.headers('subject').at(-1))),
    from,
    ...['sender', 'reply-to'].map((name) => addresses(name) ?? from),
    ...['to', 'cc', 'bcc'].map((name) => addresses(name) ?? 'NIL'),
    text('in-reply-to'),
    text('message-id'),
  ];
  return `(${fields.join(' ')})`;
}

function addressList(addresses) {
  if (addresses.length === 0) return undefined;
  const address = ({ name, mailbox, host }) =>
    `(${nstring(tidy(name))} NIL ${nstring(mailbox)} ${nstring(host)})`;
  return `(${addresses.map(address).join('')})`;
}

/** BODYSTRUCTURE when `style.extended`, otherwise BODY. */
export function bodyStructure(part, style) {
  const fields = part.is('multipart') ? multipartFields(part, style) : leafFields(part, style);
  if (style.extended)
    fields.push(disposition(part), languages(part), nstring(part.header('content-location')));
  return `(${fields.join(' ')})`;
}

function multipartFields(part, style) {
  const fields = [part.children.map((child) => bodyStructure(child, style)).join(''), nstring(part.subtype)];
  return style.extended ? [...fields, parameterList(part.parameters)] : fields;
}

function leafFields(part, style) {
  const lacksCharset = part.is('text') && part.parameter('charset') === undefined;
  const charset = lacksCharset ? [['charset', style.nilCharset ? undefined : 'us-ascii']] : [];
  const fields = [
    nstring(part.message ? 'message' : part.type),
    nstring(part.message ? 'rfc822' : part.subtype),
    parameterList([...part.parameters, ...charset]),
    nstring(part.header('content-id')),
    nstring(part.header('content-description')),
    nstring(part.encoding),
    style.size(part.body.length),
  ];
  if (part.message) fields.push(envelope(part.message), bodyStructure(part.message, style));
  if (part.message || part.is('text')) fields.push(countLines(part.body));
  return style.extended ? [...fields, nstring(part.header('content-md5'))] : fields;
}

function parameterList(parameters) {
  return parameters.length > 0 ? `(${parameters.flat().map(nstring).join(' ')})` : 'NIL';
}

function disposition(part) {
  const { value, parameters } = parseParameterized(part.header('content-disposition') ?? '');
  return value ? `(${nstring(value)} ${parameterList(parameters)})` : 'NIL';
}

function languages(part) {
  const tags = part.header('content-language')?.match(/[\w-]+/g);
  return tags ? `(${tags.map(nstring).join(' ')})` : 'NIL';
}

function countLines(bytes) {
  let count = 0;
  for (let at = bytes.indexOf('\n'); at >= 0; at = bytes.indexOf('\n', at + 1)) count++;
  return count;
}
