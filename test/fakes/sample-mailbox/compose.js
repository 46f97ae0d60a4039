// Turns the sample's letters into messages.
import iconv from 'iconv-lite';
import { ALICE } from './cast.js';

/** Makes each turn a reply to the one before, which it quotes in full. */
export function conversation(name, subject, turns) {
  const letters = [];
  for (const turn of turns) {
    const previous = letters.at(-1);
    const letter = { ...turn, id: `${name}-${letters.length + 1}`, subject };
    if (previous) {
      letter.subject = `Re: ${subject}`;
      letter.headers = [
        `In-Reply-To: ${messageId(previous)}`,
        `References: ${letters.map(messageId).join('\n ')}`,
      ];
      letter.text += `\n\nOn ${previous.date.toUTCString()}, ${previous.from} wrote:\n${previous.text.replace(/^/gm, '> ')}`;
    }
    letters.push(letter);
  }
  return letters;
}

const messageId = ({ id, from }) => `<${id}${from.slice(from.indexOf('@'))}`;

/** A message with one character to a byte and LF line ends. */
function render(letter) {
  const { from, to = ALICE, cc, subject, date, headers = [], body = textPart('plain', letter.text) } = letter;
  return [
    `From: ${from}`,
    `To: ${to}`,
    ...(cc ? [`Cc: ${cc}`] : []),
    `Subject: ${subject}`,
    `Date: ${date.toUTCString().replace('GMT', '+0000')}`,
    `Message-ID: ${messageId(letter)}`,
    ...headers,
    'MIME-Version: 1.0',
    body,
  ].join('\n');
}

export const compose = (letter) => Buffer.from(render(letter).replaceAll('\n', '\r\n'), 'latin1');
export const enclosed = (letter) => `Content-Type: message/rfc822\n\n${render(letter)}`;
export const koi8 = (text) => iconv.encode(text, 'koi8-r');
export const koi8Word = (text) => `=?KOI8-R?B?${koi8(text).toString('base64')}?=`;

export function textPart(subtype, text) {
  const bytes = Buffer.from(text).toString('latin1');
  return `Content-Type: text/${subtype}; charset=UTF-8\nContent-Transfer-Encoding: 8bit\n\n${bytes}\n`;
}

export function attachment(type, name, content) {
  return `Content-Type: ${type}; name="${name}"
Content-Disposition: attachment; filename="${name}"
Content-Transfer-Encoding: base64

${Buffer.from(content)
  .toString('base64')
  .replace(/.{1,76}/g, '$&\n')}`;
}

export function multipart(subtype, parts) {
  const body = parts.map((part) => `--=_part\n${part}\n`).join('');
  return `Content-Type: multipart/${subtype}; boundary="=_part"\n\n${body}--=_part--\n`;
}

/** One A4 page of ASCII lines. */
export function pdf(lines) {
  const shown = lines.map((line) => `(${line.replace(/[()\\]/g, '\\$&')}) Tj T*`);
  const content = `BT /F1 12 Tf 20 TL 60 780 Td\n${shown.join('\n')}\nET`;
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    '<< /Type /Pages /Kids [3 0 R] /Count 1 >>',
    '<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents 4 0 R /Resources << /Font << /F1 5 0 R >> >> >>',
    `<< /Length ${content.length} >>\nstream\n${content}\nendstream`,
    '<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>',
  ];
  let file = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  return `${file}${table}trailer\n<< /Size ${objects.length + 1} /Root 1 0 R >>\nstartxref\n${file.length}\n%%EOF\n`;
}
