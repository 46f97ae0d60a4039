import { CommandError, OutcomeUnknownError } from '../../protocol/errors.js';
import { inspectScript } from '../../sieve/index.js';
import type { Mailbox } from '../mailbox.js';
import { FilterError, type StoredScript } from './errors.js';
import { approve, checkUnsealed, mayIncludeOthers, type Review } from './policy.js';
import { checkFiltersAvailable, withScripts, type Scripts } from './scripts.js';
import { Targets } from './targets.js';

export interface Stored {
  readonly script: StoredScript;
  readonly replaced: StoredScript | undefined;
  readonly activeName: string | undefined;
  /** The active script is another, which may run this one through `include`. */
  readonly mayBeIncluded: boolean;
  readonly review: Review;
  /** The compiler's remarks, which are untrusted. */
  readonly warnings: string | undefined;
}

/** Creates or replaces a script. It never activates one, but a script that was active stays so. */
export async function storeScript(mailbox: Mailbox, name: string, text: string): Promise<Stored> {
  checkFiltersAvailable(mailbox);
  const inspection = inspectScript(text);
  const targets = await Targets.of(mailbox, { list: inspection.folders.length > 0 });
  const review = approve(inspection, targets, mailbox.settings);

  return withScripts(mailbox, async (scripts) => {
    const { client, options, active } = scripts;
    const entry = scripts.find(name);
    const replaced = entry && (await scripts.open(entry, targets));
    const mayBeIncluded = !entry?.active && (await checkIncluder(scripts, targets));
    await client.checkScript(text, options).catch(asRejection);
    const { warnings } = await risking(replaced, client.putScript(name, text, options).catch(asRejection));
    const script = {
      name,
      active: entry?.active ?? false,
      text: text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n'),
    };
    return { script, replaced, activeName: active?.name, mayBeIncluded, review, warnings };
  });
}

export interface Activated {
  /** The script that was active before, which may be the same one. */
  readonly previous: string | undefined;
  readonly review: Review;
  readonly warnings: string | undefined;
}

/** The guard runs here too, because the script may have been stored by other means or under other rules. */
export async function activateScript(mailbox: Mailbox, name: string): Promise<Activated> {
  checkFiltersAvailable(mailbox);
  const targets = await Targets.of(mailbox, { list: true });
  return withScripts(mailbox, async (scripts) => {
    const { client, options, active } = scripts;
    const script = await scripts.open(scripts.require(name), targets);
    const review = approve(inspectScript(script.text), targets, mailbox.settings);
    if (script.active) return { previous: name, review, warnings: undefined };
    await checkDisplaceable(scripts, targets);
    const { warnings } = await client.setActive(name, options);
    return { previous: active?.name, review, warnings };
  });
}

/** Switches filtering off, and gives the name of the script that was active. */
export async function deactivateScripts(mailbox: Mailbox): Promise<string | undefined> {
  checkFiltersAvailable(mailbox);
  const targets = await Targets.of(mailbox, { list: false });
  return withScripts(mailbox, async (scripts) => {
    if (!scripts.active) return undefined;
    await checkDisplaceable(scripts, targets);
    await scripts.client.setActive('', scripts.options);
    return scripts.active.name;
  });
}

export interface Deleted {
  readonly script: StoredScript;
  readonly mayBeIncluded: boolean;
}

export async function deleteScript(mailbox: Mailbox, name: string): Promise<Deleted> {
  checkFiltersAvailable(mailbox);
  const targets = await Targets.of(mailbox, { list: false });
  return withScripts(mailbox, async (scripts) => {
    const script = await scripts.open(scripts.require(name), targets);
    if (script.active) throw new FilterError({ kind: 'script-active', name });
    const mayBeIncluded = await checkIncluder(scripts, targets);
    await risking(script, scripts.client.deleteScript(name, scripts.options));
    return { script, mayBeIncluded };
  });
}

async function checkDisplaceable(scripts: Scripts, targets: Targets): Promise<void> {
  if (scripts.active && targets.blocksAny) await scripts.open(scripts.active, targets);
}

/** Whether the active script may include others (RFC 6609). A change to any of them is then a change to it. */
async function checkIncluder(scripts: Scripts, targets: Targets): Promise<boolean> {
  const active = await scripts.peekAtActive();
  if (!active || !mayIncludeOthers(active)) return false;
  checkUnsealed(active, targets);
  return true;
}

/** A compiler's refusal has no response code (RFC 5804 §2.6). */
function asRejection(error: unknown): never {
  const isVerdict =
    error instanceof CommandError && (error.code === undefined || error.code.startsWith('QUOTA'));
  throw isVerdict ? new FilterError({ kind: 'script-rejected', refusal: error }) : error;
}

/** If the change is never answered, our copy of the script may be the last one. */
async function risking<T>(atRisk: StoredScript | undefined, change: Promise<T>): Promise<T> {
  try {
    return await change;
  } catch (error) {
    throw atRisk && error instanceof OutcomeUnknownError
      ? new FilterError({ kind: 'unconfirmed', atRisk })
      : error;
  }
}
