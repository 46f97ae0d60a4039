import type { Settings } from '../accounts/settings.js';
import { Mailboxes } from '../mailbox/mailboxes.js';
import { logToStderr, type Log } from './log.js';

/** What one process keeps for all its callers. */
export class Runtime {
  readonly mailboxes: Mailboxes;

  constructor(
    readonly settings: Settings,
    readonly log: Log = logToStderr,
  ) {
    this.mailboxes = new Mailboxes(settings);
  }

  async close(): Promise<void> {
    await this.mailboxes.close();
  }
}
