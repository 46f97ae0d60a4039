export { type ExtraOptions, hidePasswordFromProcessTitle } from './command-line.js';
export { helpText } from './help.js';
export { type Configuration, type Invocation, loadSettings, requireServer } from './load.js';
