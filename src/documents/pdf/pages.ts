import { getDocumentProxy } from 'unpdf';
import { DocumentError } from '../errors.js';
import type { Output } from '../output.js';
import { layOut, type Piece } from './layout.js';

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;
type Page = Awaited<ReturnType<Pdf['getPage']>>;

/** What we use of the annotations, which PDF.js leaves untyped. */
interface Annotation {
  readonly rect: number[];
  readonly hidden?: boolean;
  readonly checkBox?: boolean;
  readonly radioButton?: boolean;
  readonly exportValue?: string;
  readonly buttonValue?: string;
  readonly fieldValue?: string | string[] | null;
  readonly textContent?: string[];
}

const FIELD_TEXT_SIZE = 10;

export async function readPdf(bytes: Uint8Array, output: Output): Promise<void> {
  const pdf = await open(bytes);
  try {
    for (let number = 1; number <= pdf.numPages && output.wantsMore(); number++) {
      const page = await pdf.getPage(number);
      output.add('page', layOut([...(await printedOn(page)), ...(await filledInOn(page))]));
      page.cleanup();
    }
  } finally {
    await pdf.destroy();
  }
}

async function open(bytes: Uint8Array): Promise<Pdf> {
  try {
    // PDF.js takes the memory that it is given for its own, and refuses a Buffer.
    return await getDocumentProxy(new Uint8Array(bytes), { isEvalSupported: false, verbosity: 0 });
  } catch (error) {
    throw error instanceof Error && error.name === 'PasswordException'
      ? new DocumentError('encrypted')
      : error;
  }
}

async function printedOn(page: Page): Promise<Piece[]> {
  const { items } = await page.getTextContent();
  return items.flatMap((item) => {
    if (!('str' in item) || item.str.trim() === '') return [];
    const [a = 1, b = 0, c = 0, d = 1, x = 0, y = 0] = item.transform as number[];
    // Measured along and across the writing, sideways text is laid out like any other.
    const turns = (Math.round(Math.atan2(b, a) / (Math.PI / 2)) + 4) % 4;
    const left = [x, y, -x, -y][turns] ?? x;
    const baseline = [-y, x, y, -x][turns] ?? y;
    return { text: item.str, turns, left, right: left + item.width, baseline, size: Math.hypot(c, d) };
  });
}

/** What was typed into a form or onto the page is not part of the page's own text. */
async function filledInOn(page: Page): Promise<Piece[]> {
  const annotations = (await page.getAnnotations()) as Annotation[];
  return annotations.flatMap((annotation) => {
    const text = valueOf(annotation).replace(/\s+/g, ' ').trim();
    if (annotation.hidden || text === '') return [];
    const [left = 0, bottom = 0, right = 0, top = 0] = annotation.rect;
    const baseline = FIELD_TEXT_SIZE / 3 - Math.max((top + bottom) / 2, top - FIELD_TEXT_SIZE);
    return { text, turns: 0, left, right, baseline, size: FIELD_TEXT_SIZE };
  });
}

function valueOf(field: Annotation): string {
  if (field.checkBox) return field.fieldValue === field.exportValue ? '[x]' : '[ ]';
  if (field.radioButton) return field.fieldValue === field.buttonValue ? '[x]' : '[ ]';
  return [field.textContent ?? field.fieldValue ?? ''].flat().join(' ');
}
