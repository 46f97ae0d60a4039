// What a recipient would find in a message, read back from the bytes that they would get.
import { removeInvisible } from '../mime/invisible.js';
import { parseMessage } from '../mime/parse.js';
import { selectParts } from '../mime/select.js';
import { decodePartText } from '../mime/text.js';
import { decodeTransfer } from '../mime/transfer.js';
import type { Part } from '../mime/types.js';
import type { Outgoing } from './outgoing.js';

export interface Contents {
  readonly text: string;
  /** The text of the HTML version, where there is one and it says something else. */
  readonly htmlText: string | undefined;
  readonly hasHtml: boolean;
  /** The HTML as it is written, with the comments, attributes and image addresses that its text leaves out. */
  readonly htmlSource: string;
  /** Characters that travel with the message unseen: hidden in the HTML, or invisible, in the header too. */
  readonly hiddenChars: number;
  /** The HTML is too long or too deep to be read to its end. */
  readonly cut: boolean;
  readonly attachments: readonly (Pick<Part, 'filename' | 'type'> & { readonly bytes: Buffer })[];
}

export async function contentsOf(message: Outgoing): Promise<Contents> {
  const { bytes, from, replyTo, to, cc, bcc, subject } = message;
  const { htmlToText } = await import('../mime/html/index.js');
  const { structure, content } = parseMessage(bytes);
  const { body, alternative, attachments } = selectParts(structure);
  const bytesOf = ({ id }: Part): Buffer => content(id) ?? Buffer.alloc(0);

  const read = (part: Part): Pick<Contents, 'text' | 'hiddenChars' | 'cut'> & { source: string } => {
    const source = decodePartText(part, bytesOf(part));
    const { text, hiddenChars, cut } =
      part.type === 'text/html'
        ? htmlToText(source, { fullLinks: true })
        : { text: source, hiddenChars: 0, cut: false };
    // Counted in the source, since the text of HTML has lost them already.
    const invisible = invisibleIn(source);
    return { source, text: removeInvisible(text).trimEnd(), hiddenChars: hiddenChars + invisible, cut };
  };
  const readings = new Map([...new Set([...body, ...alternative])].map((part) => [part, read(part)]));
  const textOf = (parts: readonly Part[]): string =>
    parts.map((part) => readings.get(part)?.text).join('\n\n');
  const [text, other] = [textOf(body), textOf(alternative)];
  const htmlParts = [...readings.keys()].filter(({ type }) => type === 'text/html');
  const labels = [
    subject,
    ...[from, ...replyTo, ...to, ...cc, ...bcc].flatMap(({ name, address }) => [name, address]),
    ...attachments.map(({ filename }) => filename ?? ''),
  ];
  const inLabels = labels.reduce((sum, label) => sum + invisibleIn(label), 0);
  return {
    text,
    htmlText: alternative.length > 0 && wordsOf(other) !== wordsOf(text) ? other : undefined,
    hasHtml: htmlParts.length > 0,
    htmlSource: htmlParts.map((part) => readings.get(part)?.source).join('\n\n'),
    hiddenChars: [...readings.values()].reduce((sum, { hiddenChars }) => sum + hiddenChars, inLabels),
    cut: [...readings.values()].some(({ cut }) => cut),
    attachments: attachments.map((part) => ({
      filename: part.filename,
      type: part.type,
      bytes: decodeTransfer(bytesOf(part), part.encoding),
    })),
  };
}

function wordsOf(text: string): string {
  return text.trim().replace(/\s+/g, ' ');
}

function invisibleIn(text: string): number {
  return lengthOf(text) - lengthOf(removeInvisible(text));
}

/** In characters, of which some take two UTF-16 units. */
function lengthOf(text: string): number {
  return text.replace(/[\u{10000}-\u{10ffff}]/gu, '.').length;
}
