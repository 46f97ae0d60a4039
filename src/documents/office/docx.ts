import { type Output, tableRow } from '../output.js';
import type { Archive } from './archive.js';
import { Numbering, Styles, valueAt } from './docx-styles.js';
import { Footnotes, heading, listItem } from './marks.js';
import { childAt, childrenOf, descendantsOf, type Element, streamXml, textIn, wholeNumber } from './xml.js';

const MAX_TABLE_COLUMNS = 63;

/** Tracked deletions, properties, phonetic guides, and the second copy of a drawing for older programs. */
const UNSEEN = new Set(['del', 'moveFrom', 'pPr', 'rPr', 'sdtPr', 'rt', 'Fallback']);

const CHARACTERS = new Map([
  ['tab', '\t'],
  ['ptab', '\t'],
  ['br', '\n'],
  ['cr', '\n'],
  ['noBreakHyphen', '-'],
]);

export function readDocx(archive: Archive, main: string, output: Output): void {
  output.add('body', new WordText(archive, main).lines(output));
}

class WordText {
  readonly #archive: Archive;
  readonly #main: string;
  readonly #styles: Styles;
  readonly #numbering: Numbering;
  readonly #footnotes = new Footnotes();
  /** By the name of the element that refers to them, and their id. */
  readonly #notes = new Map<string, Element>();

  constructor(archive: Archive, main: string) {
    const partOf = (type: string): Element | undefined => archive.xml(archive.related(main, type));
    this.#archive = archive;
    this.#main = main;
    this.#styles = new Styles(partOf('styles'));
    this.#numbering = new Numbering(partOf('numbering'));
    for (const note of [...childrenOf(partOf('footnotes')), ...childrenOf(partOf('endnotes'))]) {
      this.#notes.set(`${note.name}Reference ${note.attributes.id}`, note);
    }
  }

  *lines(output: Output): Generator<string> {
    yield* this.#margin('header');
    for (const block of streamXml(this.#archive.part(this.#main), ({ parent }) => parent?.name === 'body')) {
      if (!output.wantsMore()) return;
      yield* this.#block(block);
    }
    yield* ['', ...this.#footnotes.lines, '', ...this.#margin('footer')];
  }

  /** Each different header or footer, once. */
  #margin(kind: string): string[] {
    const texts = [...this.#archive.relationships(this.#main).values()]
      .filter(({ type }) => type === kind)
      .map(({ path }) => this.#blocksIn(this.#archive.xml(path)).join('\n').trim());
    return [...new Set(texts), ''];
  }

  #blocksIn(parent: Element | undefined): string[] {
    return childrenOf(parent).flatMap((child) => this.#block(child));
  }

  #block(element: Element): string[] {
    if (element.name === 'p') return this.#paragraph(element);
    if (element.name === 'tbl')
      return ['', ...descendantsOf(element, 'tr').flatMap((row) => this.#row(row)), ''];
    return UNSEEN.has(element.name) ? [] : this.#blocksIn(element);
  }

  #row(row: Element): string[] {
    if (childAt(row, 'trPr', 'del')) return [];
    const blanks = (count: number): string[] => Array<string>(count).fill('');
    const cells = descendantsOf(row, 'tc').flatMap((cell) => [
      this.#blocksIn(cell).join(' '),
      ...blanks(wholeNumber(valueAt(cell, 'tcPr', 'gridSpan'), 1, MAX_TABLE_COLUMNS) - 1),
    ]);
    return [
      tableRow([...blanks(wholeNumber(valueAt(row, 'trPr', 'gridBefore'), 0, MAX_TABLE_COLUMNS)), ...cells]),
    ];
  }

  #paragraph(paragraph: Element): string[] {
    const boxes: Element[] = [];
    const text = this.#inline(paragraph, paragraph, boxes).trim();
    const deleted = text === '' && childAt(paragraph, 'pPr', 'rPr', 'del');
    return deleted ? [] : [...this.#marked(paragraph, text), ...boxes.flatMap((box) => this.#blocksIn(box))];
  }

  #marked(paragraph: Element, text: string): string[] {
    const { id, level } = this.#styles.listOf(paragraph);
    const label = this.#numbering.next(id, level);
    if (text === '') return [''];
    const headingLevel = this.#styles.headingLevel(paragraph);
    if (headingLevel !== undefined) return heading(headingLevel, listItem(0, label ?? '', text));
    return [label === undefined ? text : listItem(level, label, text)];
  }

  /** Text boxes are put aside in `boxes`, to follow the paragraph that anchors them. */
  #inline(element: Element, paragraph: Element, boxes: Element[]): string {
    const { name, attributes } = element;
    if (name === 't') return textIn(element);
    if (UNSEEN.has(name) || (name === 'r' && this.#styles.isHidden(element, paragraph))) return '';
    if (name === 'footnoteReference' || name === 'endnoteReference')
      return this.#note(`${name} ${attributes.id}`);
    if (name === 'txbxContent') {
      boxes.push(element);
      return '';
    }
    return (
      CHARACTERS.get(name) ??
      childrenOf(element)
        .map((child) => this.#inline(child, paragraph, boxes))
        .join('')
    );
  }

  #note(key: string): string {
    const note = this.#notes.get(key);
    // A note is read once, even if it refers to itself.
    this.#notes.delete(key);
    return note ? this.#footnotes.add(this.#blocksIn(note)) : '';
  }
}
