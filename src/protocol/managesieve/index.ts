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
export { type CheckResult, type Compiled, ManageSieveClient, type ScriptEntry } from './client.js';
export { ScriptNameError } from './encoder.js';
