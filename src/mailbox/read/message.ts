import { isSealed, selectParts } from '../../mime/select.js';
import type { Envelope, Part } from '../../mime/types.js';
import { MailboxError } from '../errors.js';
import type { FolderView } from '../folders/folder-view.js';
import type { Mailbox } from '../mailbox.js';
import { readBody } from './content/body.js';
import { contentOf, type Content } from './content/content.js';
import { SectionLoader } from './content/sections.js';
import { pageOf, type Page, type Window } from './page.js';
import { fetchSummaries, type Summary } from './summary.js';

const FIELDS = ['References', 'List-Id'];
/** How much of a message is parsed here, to read its text, when the server cannot give its structure. */
const WHOLE_MESSAGE_BYTES = 4 * 1024 * 1024;

/** Names one message. With `uidValidity`, a folder that has been renumbered is refused. */
export interface MessageRef {
  readonly folder: string;
  readonly uid: number;
  readonly uidValidity?: number;
}

/** A stored or enclosed message as its reader sees it. */
export interface Letter {
  readonly envelope: Envelope | undefined;
  readonly body: Page;
  readonly hiddenChars: number;
  readonly attachments: readonly Part[];
  readonly sealed: boolean;
  /** A limit on size or nesting was reached, so there may be more attachments. */
  readonly incomplete: boolean;
}

export interface LetterRequest extends Window {
  readonly fullLinks?: boolean;
}

/** One message's summary, with its header fields, or the problem that it does not exist. */
export async function findMessage(
  folder: FolderView,
  uid: number,
  fields: readonly string[] = FIELDS,
): Promise<Summary> {
  const [summary] = await fetchSummaries(folder, [uid], fields);
  if (!summary) throw new MailboxError({ kind: 'message-missing', folder: folder.place.name, uid });
  return summary;
}

export function readMessage(
  mailbox: Mailbox,
  ref: MessageRef,
  request: LetterRequest,
): Promise<{ summary: Summary; letter: Letter }> {
  return mailbox.read(async (session) => {
    const folder = await session.open(ref.folder, ref.uidValidity);
    const summary = await findMessage(folder, ref.uid);
    const content = await contentOf(new SectionLoader(folder), summary, WHOLE_MESSAGE_BYTES);
    return { summary, letter: await readLetter(content, request) };
  });
}

export async function readLetter(content: Content, request: LetterRequest): Promise<Letter> {
  const body = await readBody(content, {
    chars: request.offset + request.maxChars,
    fullLinks: request.fullLinks,
  });
  return {
    envelope: content.envelope,
    body: pageOf(body, request),
    hiddenChars: body.hiddenChars,
    attachments: selectParts(content.structure).attachments,
    sealed: isSealed(content.structure),
    incomplete: content.incomplete,
  };
}
