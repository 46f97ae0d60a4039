// MIME parts as text with LF line ends.
import { docx, pdf } from '../../test/documents/build.js';

const isAscii = (text) => Buffer.byteLength(text) === text.length;
const base64 = (bytes) => bytes.toString('base64').replace(/.{1,76}/g, '$&\n');

export const headerText = (text) =>
  isAscii(text)
    ? text
    : text
        .match(/.{1,22}/g)
        .map((piece) => `=?UTF-8?B?${Buffer.from(piece).toString('base64')}?=`)
        .join('\n ');

export function plain(text) {
  const [encoding, body] = isAscii(text) ? ['7bit', `${text}\n`] : ['base64', base64(Buffer.from(text))];
  return `Content-Type: text/plain; charset=utf-8\nContent-Transfer-Encoding: ${encoding}\n\n${body}`;
}

export function html(source) {
  const body = source.replace(/[^\n]{1,60}(?=([^\n])?)/g, (line, more) => {
    return line.replaceAll('=', '=3D') + (more ? '=\n' : '');
  });
  return `Content-Type: text/html; charset=utf-8\nContent-Transfer-Encoding: quoted-printable\n\n${body}\n`;
}

export const multipart = (subtype, parts) =>
  `Content-Type: multipart/${subtype}; boundary="=_${subtype}"\n\n` +
  parts.map((part) => `--=_${subtype}\n${part}\n`).join('') +
  `--=_${subtype}--\n`;

export const attachment = (name, type, bytes) =>
  `Content-Type: ${type}; name="${name}"\nContent-Disposition: attachment; filename="${name}"\n` +
  `Content-Transfer-Encoding: base64\n\n${base64(bytes)}`;

export function pdfOf(name, text) {
  const lines = text.split('\n').map((line) => `(${line}) '`);
  return attachment(
    `${name}.pdf`,
    'application/pdf',
    pdf(`BT /F 9 Tf 11 TL 40 780 Td ${lines.join(' ')} ET`),
  );
}

export function docxOf(name, text) {
  const paragraphs = text.split('\n').map((line) => `<w:p><w:r><w:t>${line}</w:t></w:r></w:p>`);
  const type = 'application/vnd.openxmlformats-officedocument.wordprocessingml.document';
  return attachment(`${name}.docx`, type, docx(paragraphs.join('')));
}

const CELL =
  'padding:12px 24px;font-family:Helvetica,Arial,sans-serif;font-size:15px;line-height:22px;color:#333';

/** Nested tables, inline styles, tracked links and a hidden preheader. Each story is `{ title, text, link }`. */
export function newsletterPage(stories) {
  const rows = stories.map(
    ({
      title,
      text,
      link,
    }) => `<tr><td style="${CELL}"><table role="presentation" width="100%" cellpadding="0">
<tr><td><img src="${link}.png" width="552" alt="" style="display:block;border:0"></td></tr>
<tr><td style="${CELL}"><h2 style="margin:0;font-size:20px">${title}</h2><p style="margin:8px 0">${text}</p>
<a href="${link}?utm_source=newsletter&amp;utm_medium=email" style="color:#06c">Read more</a></td></tr>
</table></td></tr>`,
  );
  return `<!DOCTYPE html><html><head><style>@media (max-width:600px){table{width:100%!important}}</style></head>
<body style="margin:0"><div style="display:none">${stories[0].title}</div>
<table role="presentation" width="600" align="center">${rows.join('\n')}</table></body></html>`;
}
