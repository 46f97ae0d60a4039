import type { Account } from '../accounts/account.js';
import type { Settings } from '../accounts/settings.js';
import type { Mailbox } from '../mailbox/mailbox.js';
import type { Caller } from './caller.js';
import { settingsFor } from './gating.js';
import { cleanLine } from './render/untrusted.js';
import type { Runtime } from './runtime.js';
import { accountWords } from './wording/accounts.js';
import type { Catalogue } from './wording/catalogue.js';

/** A failure that is already in the caller's language. */
export class ToolError extends Error {
  override readonly name = 'ToolError';
}

/** What a transport gives one call. */
export interface Channel {
  readonly signal: AbortSignal;
  readonly progress?: (done: number, total: number) => void;
  /** Puts a yes-or-no question to a person, not to the model. Only a stdio client that declares it can. */
  readonly askPerson?: (question: string, label: string) => Promise<boolean>;
}

/** Enough to describe tools to one caller and to word answers for them. */
export class Audience {
  /** As they bind this caller. */
  readonly settings: Settings;

  constructor(
    readonly runtime: Runtime,
    readonly caller: Caller,
  ) {
    this.settings = settingsFor(caller, runtime.settings);
  }

  words<Phrases>(catalogue: Catalogue<Phrases>): Phrases {
    return catalogue[this.settings.lang];
  }
}

/** Everything that one call of a tool may use. */
export class Context extends Audience {
  constructor(
    { runtime, caller }: Audience,
    readonly channel: Channel,
  ) {
    super(runtime, caller);
  }

  /** The account that an `account` argument names. */
  account(name: string | undefined): Account {
    const account = name?.trim() ? this.caller.find(name) : this.caller.defaultAccount;
    if (account) return account;
    const words = this.words(accountWords);
    const labels = this.caller.accounts.map(({ label }) => label).join(', ');
    throw new ToolError(name?.trim() ? words.unknown(cleanLine(name, 80), labels) : words.noDefault(labels));
  }

  mailbox(name: string | undefined): Mailbox {
    return this.runtime.mailboxes.open(this.account(name), this.channel.signal, this.settings);
  }
}
