// Everyday mail for the comparison with Pigeonhole, together with the facts that a rule might test.
import iconv from 'iconv-lite';

const NAMES = ['Ann Lee', 'Lee, Bob', 'Zoë Müller', 'Иван Петров', 'Shop News', 'CI "bot"', ''];
const LOCALS = ['ann', 'Bob.Lee', 'no-reply', 'news', 'me', 'billing_2', 'bounce-4711'];
const DETAILS = ['lists', 'shop', 'a+b', '', '2024'];
const DOMAINS = ['example.org', 'Example.COM', 'mail.example.net', 'lists.example.org', 'shop.example'];
const PREFIXES = ['', '', 'Re: ', 'FWD: ', '[dev] ', '[Announce] ', '***SPAM*** '];
const WORDS =
  'invoice Meeting order #4711 50% sale build failed why? report (draft) a.b 2024 URGENT lunch ticket 007'.split(
    ' ',
  );
const FOREIGN = {
  'utf-8': ['счёт', 'café', '会议'],
  'iso-8859-1': ['café', 'Grüße'],
  'koi8-r': ['привет', 'заказ'],
};
const ZONES = [0, 60, 120, -300, -480, 330, 765, -210];

const wrap = (text) => text.replaceAll(/.{1,76}/g, '$&\r\n');
const escapeBytes = (bytes, unsafe) =>
  bytes
    .toString('latin1')
    .replaceAll(unsafe, (byte) => `=${Buffer.from(byte, 'latin1').toString('hex').toUpperCase()}`);

export function zoneText(minutes) {
  const size = Math.abs(minutes);
  return (minutes < 0 ? '-' : '+') + String(Math.floor(size / 60) * 100 + (size % 60)).padStart(4, '0');
}

/** `fields` holds each field's decoded values, `addresses` the addresses in them, and `texts` the body's words. */
export function generateMail(random) {
  const charset = random.pick(['utf-8', 'utf-8', 'iso-8859-1', 'koi8-r']);
  const phrase = (low, high) =>
    random.list(low, high, () => random.pick(random.chance(0.15) ? FOREIGN[charset] : WORDS)).join(' ');
  const address = () =>
    `${random.pick(LOCALS)}${random.chance(0.4) ? `+${random.pick(DETAILS)}` : ''}@${random.pick(DOMAINS)}`;
  const mail = { fields: {}, addresses: {}, texts: [], envelope: { from: address(), to: address() } };
  const lines = [];
  const add = (name, value, written = value) => {
    (mail.fields[name.toLowerCase()] ??= []).push(value);
    lines.push(
      `${random.chance(0.1) ? name.toUpperCase() : name}: ${written}${random.chance(0.1) ? ' ' : ''}`,
    );
  };
  const addAddresses = (name, count) => {
    const addresses = random.list(count, count, address);
    const list = addresses.map((one) => mailbox(random, one)).join(random.pick([', ', ',\r\n ', ',\r\n\t']));
    mail.addresses[name.toLowerCase()] = addresses;
    add(name, addresses[0], count > 1 && random.chance(0.2) ? `Team: ${list};` : list);
  };

  mail.instant = Date.UTC(
    random.int(2019, 2026),
    random.int(0, 11),
    random.int(1, 31),
    0,
    0,
    random.int(0, 86_399),
  );
  mail.zone = random.pick(ZONES);
  const date = new Date(mail.instant + mail.zone * 60_000).toUTCString().replace('GMT', zoneText(mail.zone));
  for (let hop = random.int(0, 3); hop > 0; hop--) {
    const route = `from ${random.pick(DOMAINS)} by mx${hop}.example.org;`;
    add('Received', `${route} ${date}`, `${route}\r\n\t${date}`);
  }
  add('Date', date, random.pick([date, date, date.slice(5), `${date} (local)`, date.replace(', 0', ', ')]));
  addAddresses('From', 1);
  addAddresses('To', random.int(1, 3));
  if (random.chance(0.6)) addAddresses('Cc', random.int(1, 4));
  if (random.chance(0.5)) addAddresses('Reply-To', 1);
  const subject = random.pick(PREFIXES) + phrase(1, 5);
  add('Subject', subject, encodeField(random, subject, charset));
  if (random.chance(0.6)) add('List-Id', `<${random.pick(['dev', 'announce'])}.${random.pick(DOMAINS)}>`);
  if (random.chance(0.8)) add('X-Spam-Score', random.pick(['0', '3', '007', '12.5', '-1.2', '100', 'none']));
  if (random.chance(0.6)) add('X-Priority', random.pick(['1 (Highest)', '3', '5 (Lowest)']));
  for (let tag = random.int(0, 3); tag > 0; tag--) add('X-Tag', random.pick([...WORDS, '']));

  const words = () => {
    mail.texts.push(phrase(2, 6));
    return mail.texts.at(-1);
  };
  mail.source = Buffer.from(
    `${lines.join('\r\n')}\r\nMIME-Version: 1.0\r\n${entity(random, words, charset, 0)}`,
    'latin1',
  );
  return mail;
}

function mailbox(random, address) {
  const name = random.pick(NAMES);
  if (name === '') return random.pick([address, `<${address}>`, `${address} (work)`]);
  if (/[^ -~]/.test(name)) return `=?UTF-8?B?${Buffer.from(name).toString('base64')}?= <${address}>`;
  return `${/[,"]/.test(name) ? JSON.stringify(name) : name} <${address}>`;
}

function encodeField(random, text, charset) {
  if (!/[^ -~]/.test(text)) return random.chance(0.3) ? text.replace(' ', '\r\n ') : text;
  if (random.chance(0.2)) return Buffer.from(text).toString('latin1');
  const cut = random.int(0, text.length - 1);
  const word = (piece) => {
    const bytes = iconv.encode(piece, charset);
    const encoded = random.chance()
      ? `b?${bytes.toString('base64')}`
      : `Q?${escapeBytes(bytes, /[^a-z\d ]/gi).replaceAll(' ', '_')}`;
    return `=?${charset}?${encoded}?=`;
  };
  return [text.slice(0, cut), text.slice(cut)].filter(Boolean).map(word).join('\r\n ');
}

/** A MIME entity, with one character to a byte. */
function entity(random, words, charset, depth) {
  const text = (type, content) => {
    const bytes = iconv.encode(content, charset);
    const [encoding, encoded] = random.pick([
      ['8bit', bytes.toString('latin1')],
      ['base64', wrap(bytes.toString('base64'))],
      ['quoted-printable', escapeBytes(bytes, /[=\x80-\xff]/g).replace(/ (?=\w)/, ' =\r\n')],
    ]);
    return `Content-Type: ${type}; charset=${charset}\r\nContent-Transfer-Encoding: ${encoding}\r\n\r\n${encoded}`;
  };
  const plain = () =>
    text(random.pick(['text/plain', 'Text/Plain; format=flowed']), `${words()} \r\n${words()}\r\n`);
  const html = () =>
    text(
      'text/html',
      `<html><style>p { margin: 0 }</style><p class="x>y">${words()}</p>\r\n<b>${words()}</b> &amp; more</html>\r\n`,
    );
  const file = () =>
    `Content-Type: application/pdf\r\nContent-Transfer-Encoding: base64\r\n\r\n${wrap(Buffer.from(`%PDF ${words()}`).toString('base64'))}`;
  const inner = () => entity(random, words, charset, depth + 1);
  const enclosed = () =>
    `Content-Type: message/rfc822\r\n\r\nFrom: old@example.org\r\nSubject: ${random.pick(WORDS)}\r\nMIME-Version: 1.0\r\n${inner()}`;
  const multipart = (subtype, parts) => {
    const boundary = `=_${depth}_${random.int(1000, 9999)}`;
    const preamble = random.chance() ? `${random.pick(WORDS)} in MIME format\r\n` : '';
    const body = parts.map((part) => `--${boundary}\r\n${part}\r\n`).join('');
    return `Content-Type: multipart/${subtype}; boundary="${boundary}"\r\n\r\n${preamble}${body}--${boundary}--\r\n`;
  };
  const alternative = () => multipart('alternative', [plain(), html()]);
  const mixed = () => multipart('mixed', [inner(), random.pick([file, file, enclosed])()]);
  return random.pick(depth < 2 ? [plain, plain, html, alternative, mixed, mixed] : [plain, html])();
}
