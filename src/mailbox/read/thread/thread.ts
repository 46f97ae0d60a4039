import { removeRepeatedQuotes } from '../../../mime/quotes/index.js';
import type { Mailbox } from '../../mailbox.js';
import type { Text } from '../content/text.js';
import { findMessage, type MessageRef } from '../message.js';
import type { Summary } from '../summary.js';
import { ThreadBodies } from './bodies.js';
import { inOrder, THREAD_FIELDS } from './conversation.js';
import { Gatherer, type ThreadGap } from './gather.js';

const MAX_MESSAGES = 200;

export interface ThreadMessage {
  readonly summary: Summary;
  /** Without the quotations that repeat earlier messages. Undefined where the server withheld it. */
  readonly body: Text | undefined;
  readonly quotesRemoved: boolean;
}

export interface Thread {
  /** Oldest first. */
  readonly messages: readonly ThreadMessage[];
  readonly folders: readonly string[];
  readonly gaps: readonly ThreadGap[];
}

/** A message's conversation, from its own folder, INBOX, Sent and Archive. */
export async function readThread(mailbox: Mailbox, ref: MessageRef): Promise<Thread> {
  const { members, bodies, folders, gaps } = await mailbox.read(async (session) => {
    const [directory, { home, first }] = await Promise.all([
      session.directory(),
      session.look(ref.folder, ref.uidValidity, async (view) => ({
        home: view,
        first: await findMessage(view, ref.uid, THREAD_FIELDS),
      })),
    ]);
    const own = directory.resolve(ref.folder);
    const bodies = new ThreadBodies();
    const gatherer = new Gatherer(session, first, bodies);
    const usual = (['inbox', 'sent', 'archive', 'all'] as const).flatMap(
      (role) => directory.find(role) ?? [],
    );
    const folders = [...new Set([own, ...usual])];
    await gatherer.gather(home, folders);

    const all = inOrder(gatherer.conversation.members);
    const members = all.slice(-MAX_MESSAGES);
    await bodies.readRest(session, folders, members);
    const tooLong: ThreadGap[] = all.length > MAX_MESSAGES ? [{ kind: 'too-long' }] : [];
    return { members, bodies, folders, gaps: [...gatherer.gaps, ...tooLong] };
  });

  const reduced = removeRepeatedQuotes(members.map((summary) => bodies.get(summary)?.text ?? ''));
  const messages = members.map((summary, index): ThreadMessage => {
    const body = bodies.get(summary);
    const { text = '', removed = false } = reduced[index] ?? {};
    return { summary, body: body && { ...body, text }, quotesRemoved: removed };
  });
  return { messages, folders: folders.map(({ name }) => name), gaps };
}
