import { pageOf, type Window } from '../../mailbox/read/page.js';
import type { ThreadGap } from '../../mailbox/read/thread/gather.js';
import type { Thread, ThreadMessage } from '../../mailbox/read/thread/thread.js';
import type { Audience } from '../context.js';
import { quoteServer } from '../failures/connection.js';
import { messageWords } from '../wording/message.js';
import { threadWords } from '../wording/thread.js';
import { cell, formatAddresses, formatTime, lines, quoted, quotedList } from './format.js';
import { formatFlags, formatPlace } from './listing.js';
import { senderWarnings } from './sender.js';
import { cleanLine, fence } from './untrusted.js';
import { isEmbedded, selectParts } from '../../mime/select.js';

/** About what a message's headers and fence add to its text. */
const OVERHEAD = 250;

/** Every page ends with the newest message. `offset` counts through the texts of the earlier ones. */
export function renderThread(thread: Thread, { offset, maxChars }: Window, audience: Audience): string {
  const words = audience.words(threadWords);
  const { messages } = thread;
  const lengthOf = (message: ThreadMessage | undefined): number => message?.body?.text.length ?? 0;
  const earlier = messages.slice(0, -1);
  const earlierChars = earlier.reduce((sum, message) => sum + lengthOf(message) + OVERHEAD, 0) - offset;
  const newestChars = Math.min(
    lengthOf(messages.at(-1)),
    Math.max(Math.ceil(maxChars / 2), maxChars - earlierChars),
  );

  const blocks: string[] = [];
  let room = Math.max(1, maxChars - newestChars);
  let start = 0;
  for (const [index, message] of earlier.entries()) {
    // One more than its length, so that a message with no text has a place too.
    const end = start + lengthOf(message) + 1;
    if (end > offset) {
      const from = Math.max(0, offset - start);
      const taken = Math.min(lengthOf(message) - from, room);
      // A message is split only if it would not fit on a page of its own.
      const fits = from + taken === lengthOf(message);
      if (room > 0 && (fits || blocks.length === 0))
        blocks.push(renderMessage(thread, index, { offset: from, maxChars: taken }, audience));
      else room = 0;
      if (room <= 0 || !fits) {
        blocks.push(words.cut(index + 1, earlier.length, start + from + Math.max(0, Math.min(taken, room))));
        break;
      }
      room -= taken + OVERHEAD;
    }
    start = end;
  }

  const places = new Set(messages.map(({ summary }) => formatPlace(summary.place)));
  return lines(
    words.title(
      messages.length,
      [...places].join(', '),
      quotedList(thread.folders),
      audience.settings.timezone,
    ),
    messages.some(({ quotesRemoved }) => quotesRemoved) && words.quotesRemoved,
    ...new Set(thread.gaps.map((gap) => formatGap(gap, audience))),
    ...blocks,
    renderMessage(thread, earlier.length, { offset: 0, maxChars: newestChars }, audience),
  );
}

/** Each message has a fence of its own, so that no text can pose as the next message. */
function renderMessage({ messages }: Thread, index: number, window: Window, audience: Audience): string {
  const words = audience.words(threadWords);
  const message = messages[index];
  if (!message) return '';
  const { summary, body } = message;
  const page = body && pageOf(body, window);
  const isNewest = index === messages.length - 1;
  const isUnfinished = body?.rest !== 'none' || (isNewest && page?.next !== undefined);
  const facts = [
    `[${index + 1}/${messages.length}] UID ${summary.uid}`,
    quoted(summary.place.name),
    formatTime(summary.arrived, audience.settings.timezone),
    ...formatFlags(summary, audience),
  ];
  return lines(
    facts.join(', '),
    ...(summary.envelope ? senderWarnings(summary.envelope, audience) : []),
    fence(
      `${formatHead(message, messages[index - 1], audience)}\n\n${page?.text ?? ''}`.trimEnd(),
      words.fenceLabel,
    ),
    body && body.hiddenChars > 0 && audience.words(messageWords).hidden(body.hiddenChars),
    isUnfinished && (body ? words.unfinished : words.withheld),
  );
}

/** The subject is repeated only where it changes. */
function formatHead(
  { summary }: ThreadMessage,
  previous: ThreadMessage | undefined,
  audience: Audience,
): string {
  const { headers, part } = audience.words(messageWords);
  const { from = [], to = [], cc = [], subject = '' } = summary.envelope ?? {};
  const topicOf = (text = ''): string => cleanLine(text).replace(/^(\p{L}{2,3}: ?)+/u, '');
  const files = summary.structure
    ? selectParts(summary.structure).attachments.filter((each) => !isEmbedded(each))
    : [];
  return lines(
    `${headers.from}: ${formatAddresses(from, 1)} | ${headers.to}: ${formatAddresses([...to, ...cc], 3)}`,
    (!previous || topicOf(subject) !== topicOf(previous.summary.envelope?.subject)) &&
      `${headers.subject}: ${cleanLine(subject)}`,
    ...files.slice(0, 10).map(({ id, filename, type }) => `${part} ${id} | ${cell(filename ?? type)}`),
    files.length > 10 && `+${files.length - 10}`,
  );
}

function formatGap(gap: ThreadGap, audience: Audience): string {
  const words = audience.words(threadWords);
  if (gap.kind === 'too-long') return words.tooLong;
  if (gap.kind === 'window') return words.window(quoted(gap.folder), gap.examined, gap.of);
  return `${words.failed(quoted(gap.folder))} ${quoteServer(gap.error, audience)}`;
}
