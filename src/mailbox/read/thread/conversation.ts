import { identityOf, type Summary } from '../summary.js';

/** A References chain is cut to its ends past this: the root and the nearest ancestors are what link. */
const MAX_ANCESTORS = 60;

export const THREAD_FIELDS = ['References'];

/** The ids that tie a message to others: its own and its ancestors' (RFC 5322 §3.6.4). */
export function linksOf({ envelope, headers }: Summary): string[] {
  const references = headers?.messageIds('references') ?? [];
  const ancestors = [...references.slice(0, 1), ...references.slice(1).slice(-MAX_ANCESTORS)];
  const ids = [envelope?.messageId, ...(envelope?.inReplyTo.slice(0, MAX_ANCESTORS) ?? []), ...ancestors];
  return ids.filter((id): id is string => id !== undefined && id.length > '<>'.length);
}

/** The messages tied to a first one by their ids, each once however many folders hold it. */
export class Conversation {
  readonly ids = new Set<string>();
  readonly #members = new Map<string, Summary>();
  /** Messages seen that do not belong yet, under each id that would tie them in. */
  readonly #waiting = new Map<string, Summary[]>();

  constructor(first: Summary) {
    this.#join(first);
  }

  get members(): Summary[] {
    return [...this.#members.values()];
  }

  /** Takes in a message if it belongs, now or once a later one ties it in. */
  consider(summary: Summary): void {
    const links = linksOf(summary);
    if (links.some((id) => this.ids.has(id))) return this.#join(summary);
    for (const id of links) {
      const waiting = this.#waiting.get(id) ?? [];
      waiting.push(summary);
      this.#waiting.set(id, waiting);
    }
  }

  #join(first: Summary): void {
    const joining = [first];
    for (const summary of joining) {
      const identity = identityOf(summary);
      if (this.#members.has(identity)) continue;
      this.#members.set(identity, summary);
      for (const id of linksOf(summary)) {
        this.ids.add(id);
        joining.push(...(this.#waiting.get(id) ?? []));
        this.#waiting.delete(id);
      }
    }
  }
}
