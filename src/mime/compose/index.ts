export type { OutgoingAttachment } from './entities.js';
export { ComposeError, type ComposeFailure } from './error.js';
export { createMessageId } from './identity.js';
export { composeMessage, type OutgoingMessage } from './message.js';
export { canonicalAddress, parseRecipients } from './recipients.js';
export { withoutHeaders } from './without-headers.js';
