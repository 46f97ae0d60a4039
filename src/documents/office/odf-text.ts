import { tableRow } from '../output.js';
import { Footnotes, heading, listItem } from './marks.js';
import { OpenStyles } from './odf-styles.js';
import { childAt, childrenOf, descendantsOf, type Element, isTrue, wholeNumber } from './xml.js';

const MAX_REPEATS = 64;
const MAX_LEVEL = 10;

/** Tracked deletions, comments, index templates, phonetic guides, and pictures with their descriptions. */
const UNSEEN = new Set([
  'tracked-changes',
  'annotation',
  'forms',
  'ruby-text',
  'image',
  'binary-data',
  'desc',
]);

/** Drawings that may stand inside a paragraph and have paragraphs of their own. */
const BOXES = new Set(['frame', 'custom-shape', 'g', 'rect', 'ellipse']);

/** OpenDocument's paragraphs, lists and tables as lines. */
export class OpenText {
  readonly styles = new OpenStyles();
  readonly footnotes = new Footnotes();
  readonly #headingCounts: number[] = [];
  /** By list style. */
  readonly #listCounts = new Map<string, number[]>();

  constructor(stylesPart: Element | undefined) {
    this.styles.add(childAt(stylesPart, 'styles'));
    this.styles.add(childAt(stylesPart, 'automatic-styles'));
  }

  blocksIn(parent: Element | undefined): string[] {
    return childrenOf(parent).flatMap((child) => this.block(child));
  }

  block(element: Element): string[] {
    if (UNSEEN.has(element.name) || element.attributes.display === 'none') return [];
    switch (element.name) {
      case 'p':
      case 'h':
        return this.#paragraph(element);
      case 'list':
        return this.#list(element);
      case 'table':
        return ['', ...descendantsOf(element, 'table-row').map((row) => this.#row(row)), ''];
      default:
        return this.blocksIn(element);
    }
  }

  #row(row: Element): string {
    return tableRow(
      childrenOf(row).flatMap((cell) => {
        const repeats = wholeNumber(cell.attributes['number-columns-repeated'], 1, MAX_REPEATS);
        return Array<string>(repeats).fill(cell.name === 'table-cell' ? this.blocksIn(cell).join(' ') : '');
      }),
    );
  }

  #list(list: Element): string[] {
    const { attributes } = list;
    const style = attributes['style-name'] ?? '';
    const continues = isTrue(attributes['continue-numbering']) || attributes['continue-list'] !== undefined;
    const counts = (continues && this.#listCounts.get(style)) || [];
    this.#listCounts.set(style, counts);
    return this.#items(list, style, counts, 0);
  }

  #items(list: Element, style: string, counts: number[], level: number): string[] {
    return childrenOf(list).flatMap((item) =>
      childrenOf(item).flatMap((child, index) => {
        if (child.name === 'list') return this.#items(child, style, counts, level + 1);
        const labelled = index === 0 && item.name === 'list-item';
        const label = labelled
          ? this.styles.nextLabel(style, counts, level, item.attributes['start-value'])
          : '';
        return child.name === 'p' || child.name === 'h'
          ? this.#paragraph(child, label, level)
          : this.block(child);
      }),
    );
  }

  #paragraph(paragraph: Element, label?: string, level = 0): string[] {
    const boxes: Element[] = [];
    const text = this.#inline(paragraph, boxes).trim();
    const boxed = boxes.flatMap((box) => this.blocksIn(box));
    if (text === '') return ['', ...boxed];
    if (paragraph.name === 'p') return [listItem(level, label ?? '', text), ...boxed];

    const outline = wholeNumber(paragraph.attributes['outline-level'], 1, MAX_LEVEL);
    const unnumbered = isTrue(paragraph.attributes['is-list-header']);
    const number =
      label ?? (unnumbered ? '' : this.styles.nextLabel(undefined, this.#headingCounts, outline - 1));
    return [...heading(outline, listItem(0, number, text)), ...boxed];
  }

  /** Drawings are put aside in `boxes`, to follow the paragraph that anchors them. */
  #inline(node: Element | string, boxes: Element[]): string {
    if (typeof node === 'string') return node.replace(/[ \t\r\n]+/g, ' ');
    const { name, attributes } = node;
    if (UNSEEN.has(name) || isTrue(attributes['is-hidden']) || this.styles.hides(node)) return '';
    if (BOXES.has(name)) {
      boxes.push(node);
      return '';
    }
    switch (name) {
      case 's':
        return ' '.repeat(wholeNumber(attributes.c, 1, MAX_REPEATS));
      case 'tab':
        return '\t';
      case 'line-break':
        return '\n';
      case 'note':
        return this.footnotes.add(this.blocksIn(childAt(node, 'note-body')));
      default:
        return node.children.map((child) => this.#inline(child, boxes)).join('');
    }
  }
}
