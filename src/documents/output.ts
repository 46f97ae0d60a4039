import type { Deadline } from './deadline.js';
import { MAX_SECTIONS, MAX_TEXT_CHARS } from './limits.js';
import type { Section } from './types.js';

interface SectionParts {
  readonly name?: string | undefined;
  readonly hidden?: boolean;
  readonly notes?: Iterable<string>;
}

/** Collects a document's sections, within the limits on text and time. */
export class Output {
  readonly sections: Section[] = [];
  readonly #deadline: Deadline;
  #room = MAX_TEXT_CHARS;
  #cut = false;

  constructor(deadline: Deadline) {
    this.#deadline = deadline;
  }

  get cut(): boolean {
    return this.#cut;
  }

  /**
   * A reader asks this when it has more to read, holding `pending` characters that it has not yet added.
   * A no marks the result as cut.
   */
  wantsMore(pending = 0): boolean {
    this.#cut ||= pending >= this.#room || this.sections.length >= MAX_SECTIONS || this.#deadline.passed;
    return !this.#cut;
  }

  add(kind: Section['kind'], lines: Iterable<string>, parts: SectionParts = {}): void {
    const name = this.#take([parts.name ?? '']);
    const text = this.#take(lines);
    const notes = this.#take(parts.notes ?? []);
    if (kind === 'page' && text !== '') this.#deadline.extendByPage();
    this.sections.push({
      kind,
      number: this.sections.length + 1,
      ...(name && { name }),
      ...(parts.hidden && { hidden: true }),
      text,
      ...(notes && { notes }),
    });
  }

  /** Joins lines while there is room, with no blank line at either end or after another. */
  #take(lines: Iterable<string>): string {
    const kept: string[] = [];
    for (const untrimmed of lines) {
      const line = untrimmed.trimEnd();
      if (line === '' && !kept.at(-1)) continue;
      const fits = line.length <= this.#room;
      kept.push(line.slice(0, this.#room));
      this.#room = Math.max(0, this.#room - line.length - 1);
      this.#cut ||= !fits;
      if (!fits) break;
    }
    return kept.join('\n').trimEnd();
  }
}

/** One row of a table. Empty cells keep their place, except at the end. */
export function tableRow(cells: readonly string[]): string {
  const flat = cells.map((cell) => cell.replace(/\s+/g, ' ').trim().replaceAll('|', '\\|'));
  return flat.slice(0, flat.findLastIndex(Boolean) + 1).join(' | ');
}
