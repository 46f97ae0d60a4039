// How structure shows in plain text. The marks are Markdown's, and so belong to no language.

export const BULLET = '-';

export function heading(level: number, text: string): string[] {
  return ['', `${'#'.repeat(Math.min(level, 6))} ${text}`];
}

/** Levels count from 0. */
export function listItem(level: number, label: string, text: string): string {
  return '  '.repeat(level) + (label === '' ? text : `${label} ${text}`);
}

/** Numbers notes in the order in which the text refers to them. */
export class Footnotes {
  readonly lines: string[] = [];

  /** Returns the mark that stands in the text. */
  add(note: readonly string[]): string {
    const mark = `[^${this.lines.length + 1}]`;
    this.lines.push(`${mark}: ${note.join(' ').trim()}`);
    return mark;
  }
}

const ROMAN_PLACES = ['ivx', 'xlc', 'cdm', 'm'];
const ROMAN_DIGITS = ['', '0', '00', '000', '01', '1', '10', '100', '1000', '02'];
const ALPHABETS = new Map([
  ['a', 'abcdefghijklmnopqrstuvwxyz'],
  ['а', 'абвгдежзиклмнопрстуфхцчшщыэюя'],
]);

/** A list's number, in the style whose first number is `style`: 1, 01, i, I, or a first letter. */
export function numeral(value: number, style: string): string {
  const lower = style.toLowerCase();
  if (lower !== style) return numeral(value, lower).toUpperCase();
  if (value < 1 || value > 3999) return String(value);
  if (style === 'i') return roman(value);
  const letters = ALPHABETS.get(style);
  // After z comes aa, then bb.
  if (letters) return letters.charAt((value - 1) % letters.length).repeat(Math.ceil(value / letters.length));
  return String(value).padStart(style === '01' ? 2 : 1, '0');
}

function roman(value: number): string {
  return ROMAN_PLACES.reduce((lower, letters, place) => {
    const pattern = ROMAN_DIGITS[Math.floor(value / 10 ** place) % 10] ?? '';
    return pattern.replace(/\d/g, (index) => letters.charAt(Number(index))) + lower;
  }, '');
}
