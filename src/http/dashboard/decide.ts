import { explain } from '../../mcp/failures/explain.js';
import { lines } from '../../mcp/render/format.js';
import { renderSent } from '../../mcp/render/sent.js';
import type { Log } from '../../mcp/log.js';
import type { Case, Desk } from './desk.js';

export type Verdict = 'approve' | 'deny';

export interface Result {
  readonly isDone: boolean;
  /** For the owner. It holds no body. */
  readonly text: string;
}

/** Carries out an owner's verdict, from the dashboard or from Matrix, and says what came of it. */
export async function decide(desk: Desk, found: Case, verdict: Verdict, log: Log): Promise<Result> {
  const { request } = found;
  const decisions = await desk.decisionsOn(found);
  let result: Result;
  try {
    if (verdict === 'approve') {
      const { message, sent } = await decisions.approve(request);
      result = { isDone: true, text: renderSent(message, sent, desk) };
    } else {
      await decisions.deny(request);
      result = { isDone: true, text: 'Denied. Nothing was sent, and the message stays in Drafts.' };
    }
  } catch (error) {
    const stillWaits = (await desk.find(request.id))?.request.state === 'waiting';
    const text = lines(
      explain(error, desk),
      stillWaits && 'The request still waits, and can be approved again.',
    );
    result = { isDone: false, text };
  }
  log('decision', { approval: request.id, owner: desk.name, verdict, ok: result.isDone });
  return result;
}
