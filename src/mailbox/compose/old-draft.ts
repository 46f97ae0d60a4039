// What a new version of a draft keeps of the old one: everything that the request leaves out.
import { selectParts } from '../../mime/select.js';
import { decodePartText } from '../../mime/text.js';
import { readBody } from '../read/content/body.js';
import { PartReader, type Content } from '../read/content/content.js';
import type { Session } from '../session.js';
import type { Attachments } from './attachments.js';
import { PrepareError } from './errors.js';
import { quoteIn } from './quote.js';
import { readSource, type Source } from './source.js';
import type { Body, ComposeRequest } from './types.js';

const MAX_TEXT = 2_000_000;

export interface DraftRef {
  readonly uid: number;
  readonly uidValidity?: number;
}

export interface OldDraft {
  readonly source: Source;
  readonly body: Body;
  /** The message that its text quotes or passes on. */
  readonly quote: string | undefined;
}

/** Unless the request lists attachments of its own, the draft's are added to `attachments`. */
export async function readOldDraft(
  session: Session,
  { uid, uidValidity }: DraftRef,
  request: ComposeRequest,
  attachments: Attachments,
): Promise<OldDraft> {
  const folder = await session.open((await session.directory()).require('drafts'), uidValidity);
  const source = await readSource(folder, uid);
  const { content } = source;
  const { text, rest } = await readBody(content, { chars: MAX_TEXT, fullLinks: true });
  if (rest !== 'none') throw new PrepareError({ kind: 'draft-too-long' });
  if (request.attachments === undefined) await attachments.addParts(content, source.attachments);
  const keepsBody = request.text === undefined && request.html === undefined;
  return {
    source,
    body: { text, html: keepsBody ? await htmlOf(content) : undefined },
    quote: quoteIn(text),
  };
}

async function htmlOf({ structure, load }: Content): Promise<string | undefined> {
  const { body, alternative } = selectParts(structure);
  const parts = (alternative.length > 0 ? alternative : body).filter(({ type }) => type === 'text/html');
  const pieces: string[] = [];
  for (const part of parts) {
    const { bytes, cut } = await new PartReader(load, part).upTo(MAX_TEXT);
    if (cut) throw new PrepareError({ kind: 'draft-too-long' });
    pieces.push(decodePartText(part, bytes));
  }
  return pieces.length > 0 ? pieces.join('\n') : undefined;
}
