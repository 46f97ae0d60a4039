import { DocumentError } from '../errors.js';
import { type Output, tableRow } from '../output.js';
import type { Archive } from './archive.js';
import { BULLET, heading, listItem } from './marks.js';
import {
  childAt,
  childrenOf,
  descendantsOf,
  type Element,
  isTrue,
  parseXml,
  textIn,
  wholeNumber,
} from './xml.js';

/** Placeholders that say the same on every slide. */
const FURNITURE = new Set(['sldNum', 'sldImg', 'dt', 'hdr', 'ftr']);

export function readPptx(archive: Archive, main: string, output: Output): void {
  const parts = archive.relationships(main);
  for (const { attributes } of childrenOf(childAt(archive.xml(main), 'sldIdLst'))) {
    if (!output.wantsMore()) return;
    const path = parts.get(attributes.id)?.path;
    if (path === undefined) throw new DocumentError('corrupt');
    const slide = parseXml(archive.part(path));
    output.add('slide', [...shapesOn(slide), ...diagramsOn(archive, path)], {
      hidden: !isTrue(slide?.attributes.show ?? 'true'),
      notes: shapesOn(archive.xml(archive.related(path, 'notesSlide'))),
    });
  }
}

function shapesOn(slide: Element | undefined): string[] {
  const shapes = childrenOf(childAt(slide, 'cSld', 'spTree'));
  return [...shapes.filter(isTitle), ...shapes.filter((shape) => !isTitle(shape))].flatMap(linesOf);
}

/** SmartArt keeps its text in a part of its own. */
function diagramsOn(archive: Archive, slide: string): string[] {
  return [...archive.relationships(slide).values()]
    .filter(({ type }) => type === 'diagramData')
    .flatMap(({ path }) => descendantsOf(archive.xml(path), 'p').map(textOf).filter(Boolean));
}

function placeholderOf(shape: Element): string {
  return childAt(shape, 'nvSpPr', 'nvPr', 'ph')?.attributes.type ?? '';
}

function isTitle(shape: Element): boolean {
  return ['title', 'ctrTitle'].includes(placeholderOf(shape));
}

function linesOf(element: Element): string[] {
  const hidden = isTrue(childAt(childrenOf(element)[0], 'cNvPr')?.attributes.hidden);
  if (hidden || element.name === 'Fallback' || FURNITURE.has(placeholderOf(element))) return [];
  if (element.name === 'tr') return [tableRow(childrenOf(element, 'tc').map(flatTextOf))];
  if (element.name === 'txBody') return paragraphsOf(element);
  if (!isTitle(element)) return childrenOf(element).flatMap(linesOf);
  const title = flatTextOf(element);
  return title === '' ? [] : heading(1, title);
}

function paragraphsOf(body: Element): string[] {
  let counts: number[] = [];
  return childrenOf(body, 'p').flatMap((paragraph) => {
    const text = textOf(paragraph);
    if (text === '') return [];
    const properties = childAt(paragraph, 'pPr');
    const level = wholeNumber(properties?.attributes.lvl, 0, 8);
    const numbered = childAt(properties, 'buAutoNum');
    const previous = counts[level];
    counts = counts.slice(0, level);
    if (!numbered) return listItem(level, childAt(properties, 'buChar') ? BULLET : '', text);
    counts[level] =
      previous === undefined ? wholeNumber(numbered.attributes.startAt, 1, 32_767) : previous + 1;
    return listItem(level, `${counts[level]}.`, text);
  });
}

function flatTextOf(element: Element): string {
  return descendantsOf(element, 'p').map(textOf).join(' ').replaceAll('\n', ' ').trim();
}

function textOf(paragraph: Element): string {
  return childrenOf(paragraph)
    .map((run) => (run.name === 'br' ? '\n' : textIn(childAt(run, 't'))))
    .join('')
    .trim();
}
