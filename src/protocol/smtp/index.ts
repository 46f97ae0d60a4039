export {
  CommandError,
  ConnectionError,
  type ConnectionFailure,
  LimitError,
  LoginError,
  type LoginFailure,
  OutcomeUnknownError,
  ProtocolError,
} from '../errors.js';
export type { CommandOptions, ConnectOptions, Credential, Encryption, TlsMode } from '../types.js';
export type { Capabilities } from './capabilities.js';
export { SmtpClient } from './client.js';
export { type Obstacle, RecipientsRefusedError, type RefusedRecipient, UnsendableError } from './errors.js';
export type { Receipt, Submission } from './send.js';
