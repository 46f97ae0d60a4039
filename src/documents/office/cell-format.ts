// A spreadsheet's number formats (ECMA-376 §18.8.30, §18.8.31): up to four sections, chosen by the value.
import { dateFormat, isDateToken } from './date-format.js';
import { digitFormat, generalText } from './digit-format.js';
import { type Token, tokensOf } from './format-tokens.js';

export type NumberFormat = (value: number) => string;

interface FormatSection {
  readonly condition: ((value: number) => boolean) | undefined;
  readonly isDate: boolean;
  readonly format: (magnitude: number) => string | undefined;
}

/** Excel's own limit. */
const MAX_CODE_CHARS = 255;

/** Formats that follow the reader's locale are given in ISO order, and with no currency sign. */
const BUILT_IN: readonly (readonly [code: string, ...ids: number[]])[] = [
  ['0', 1],
  ['0.00', 2],
  ['#,##0', 3],
  ['#,##0.00', 4],
  ['#,##0;(#,##0)', 5, 6, 37, 38, 41, 42],
  ['#,##0.00;(#,##0.00)', 7, 8, 39, 40, 43, 44],
  ['0%', 9],
  ['0.00%', 10],
  ['0.00E+00', 11],
  ['# ?/?', 12],
  ['# ??/??', 13],
  ['yyyy-mm-dd', 14, 27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 57, 58],
  ['d-mmm-yy', 15],
  ['d-mmm', 16],
  ['mmm-yy', 17],
  ['h:mm AM/PM', 18],
  ['h:mm:ss AM/PM', 19],
  ['h:mm', 20, 32],
  ['h:mm:ss', 21, 33],
  ['yyyy-mm-dd hh:mm', 22, 34, 35, 55, 56],
  ['mm:ss', 45],
  ['[h]:mm:ss', 46],
  ['mm:ss.0', 47],
  ['##0.0E+0', 48],
];

export function builtInFormat(id: number): string {
  return BUILT_IN.find(([, ...ids]) => ids.includes(id))?.[0] ?? 'General';
}

export function compileFormat(code: string, epoch: number): NumberFormat {
  if (code === '' || code.length > MAX_CODE_CHARS) return generalText;
  const sections = tokensOf(code)
    .slice(0, 3)
    .filter((tokens, index) => index === 0 || !tokens.some((token) => token.code === '@'))
    .map((tokens) => compileSection(tokens, epoch));

  return (value) => {
    const index = sections.findIndex(
      ({ condition }, place) => condition?.(value) ?? fits(value, place, sections),
    );
    const section = sections[index];
    if (!section || (section.isDate && value < 0)) return generalText(value);
    const text = section.format(Math.abs(value))?.trim();
    if (text === undefined) return generalText(value);
    // A section that is only for negative numbers shows the sign in its own way.
    const { condition } = section;
    const showsSign = condition
      ? !condition(0) && !condition(Infinity)
      : index > 0 && !sections[0]?.condition;
    return value < 0 && !showsSign && /[1-9]/.test(text) ? `-${text}` : text;
  };
}

/** Without conditions, the sections are for positive numbers, negative ones and zero. */
function fits(value: number, place: number, { length }: readonly FormatSection[]): boolean {
  if (place === length - 1) return true;
  return place === 0 ? value > 0 || (value === 0 && length === 2) : value < 0;
}

function compileSection(tokens: readonly Token[], epoch: number): FormatSection {
  const isDate = tokens.some(isDateToken);
  return {
    condition: tokens.map(conditionOf).find(Boolean),
    isDate,
    format: isDate ? dateFormat(tokens, epoch) : digitFormat(tokens),
  };
}

function conditionOf({ code }: Token): FormatSection['condition'] {
  const [, operator, operand] = /^\[([<>=]{1,2})(.+)\]$/.exec(code) ?? [];
  if (operator === undefined) return undefined;
  const bound = Number(operand);
  return (value) => operator.includes(value < bound ? '<' : value > bound ? '>' : '=');
}
