import { selectParts } from '../../mime/select.js';
import type { Address, Envelope, Part } from '../../mime/types.js';
import { MailboxError } from '../errors.js';
import type { FolderView } from '../folders/folder-view.js';
import type { Content } from '../read/content/content.js';
import { fullContentOf } from '../read/content/parts.js';
import { findMessage, type MessageRef } from '../read/message.js';

/** Mail that came by Bcc or through a list names its recipient only here. */
const DELIVERY_FIELDS = ['X-Original-To', 'Delivered-To'];

/** A stored message that a new one is made from. Its content can be read while its folder is open. */
export interface Source {
  readonly ref: MessageRef;
  readonly envelope: Envelope;
  readonly references: readonly string[];
  readonly deliveredTo: readonly Address[];
  readonly content: Content;
  readonly attachments: readonly Part[];
}

export async function readSource(folder: FolderView, uid: number): Promise<Source> {
  const { name, uidValidity } = folder.place;
  const summary = await findMessage(folder, uid, ['References', ...DELIVERY_FIELDS]);
  const { envelope, headers } = summary;
  if (!envelope || !headers) throw new MailboxError({ kind: 'content-withheld', folder: name, uid });
  const content = await fullContentOf(folder, summary);
  return {
    ref: { folder: name, uid, uidValidity },
    envelope,
    references: headers.messageIds('references'),
    deliveredTo: DELIVERY_FIELDS.flatMap((field) => headers.addresses(field)),
    content,
    // A signature would no longer match what it came with.
    attachments: selectParts(content.structure).attachments.filter(
      ({ type }) => !type.endsWith('-signature'),
    ),
  };
}
