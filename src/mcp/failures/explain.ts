import { ToolError, type Context } from '../context.js';
import { describeFault } from '../log.js';
import { connectionWords } from '../wording/connection.js';
import { explainAccess } from './access.js';
import { explainBulk } from './bulk.js';
import { explainChange } from './change.js';
import { explainConnection } from './connection.js';
import { explainDocument } from './document.js';
import { explainFiles } from './files.js';
import { explainFilters } from './filters.js';
import { explainMailbox } from './mailbox.js';
import { explainSending } from './sending.js';
import { explainState } from './state.js';

const EXPLAINERS = [
  explainMailbox,
  explainAccess,
  explainDocument,
  explainFiles,
  explainChange,
  explainBulk,
  explainFilters,
  explainSending,
  explainState,
  explainConnection,
];

/** What went wrong and what to do next. The message of an error that nothing here knows is never shown. */
export function explain(error: unknown, context: Context): string {
  if (error instanceof ToolError) return error.message;
  for (const explainer of EXPLAINERS) {
    const text = explainer(error, context, explain);
    if (text !== undefined) return text;
  }
  const words = context.words(connectionWords);
  if (context.channel.signal.aborted) return words.cancelled;
  context.runtime.log('fault', describeFault(error));
  return words.fault;
}
