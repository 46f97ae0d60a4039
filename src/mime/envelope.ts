import { parseDate } from './date.js';
import type { Headers } from './headers.js';
import type { Envelope } from './types.js';

/** Unlike a server's ENVELOPE, this leaves `replyTo` empty when the message has no Reply-To. */
export function envelopeOf(headers: Headers): Envelope {
  return {
    date: parseDate(headers.get('date') ?? ''),
    subject: headers.get('subject') ?? '',
    from: headers.addresses('from'),
    replyTo: headers.addresses('reply-to'),
    to: headers.addresses('to'),
    cc: headers.addresses('cc'),
    bcc: headers.addresses('bcc'),
    messageId: headers.messageIds('message-id')[0],
    inReplyTo: headers.messageIds('in-reply-to'),
  };
}
