export { prepareMessage } from './prepare.js';
export type { ComposeRequest, PreparedMessage } from './types.js';
