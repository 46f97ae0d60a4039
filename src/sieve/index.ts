export { SieveSyntaxError, type SyntaxProblem } from './errors.js';
export {
  inspectScript,
  type DroppingCommand,
  type FolderTarget,
  type Inspection,
  type SendingCommand,
} from './guard/inspect.js';
export {
  refusedCommands,
  type RefusalReason,
  type RefusedCommand,
  type SendingPolicy,
} from './guard/refuse.js';
