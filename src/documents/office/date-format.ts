// The sections of a number format that show a count of days as a date, a time or a duration.
import { DAY_MS } from '../clock.js';
import { type Token, tokensOf } from './format-tokens.js';

/** Day 0 of each date system. That of 1900 holds from March on, after a 29 February that never was. */
export const EPOCH_1900 = Date.UTC(1899, 11, 30);
export const EPOCH_1904 = Date.UTC(1904, 0, 1);
const FALSE_LEAP_DAY = 60;
const YEAR_10000 = Date.UTC(10_000, 0, 1);

const MONTHS = 'January February March April May June July August September October November December'.split(
  ' ',
);
const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');
const ELAPSED = /^\[(?:h+|m+|s+)\]$/;
const UNIT_MS: Record<string, number> = { h: 3_600_000, m: 60_000, s: 1000 };

type Field = (date: Date, elapsed: number) => string;

export function isDateToken({ code }: Token): boolean {
  return /^[ymdhs]/.test(code) || ELAPSED.test(code);
}

/** The format gives undefined for a number that is no date. */
export function dateFormat(written: readonly Token[], epoch: number): (days: number) => string | undefined {
  // This mark stands for the reader's own long date, whatever follows it.
  const tokens = written.some(({ code }) => code === '[$-f800]')
    ? tokensOf('dddd, d mmmm yyyy').flat()
    : written;
  const fields = tokens.map((token, index) =>
    fieldOf(token, tokens.slice(0, index), tokens.slice(index + 1)),
  );
  const precision = 10 ** Math.max(3 - tokens.filter(({ code }) => code === '0').length, 0);
  return (days) => {
    const elapsed = Math.round((days * DAY_MS) / precision) * precision;
    const time = epoch + elapsed + (epoch === EPOCH_1900 && days < FALSE_LEAP_DAY ? DAY_MS : 0);
    return time < YEAR_10000 ? fields.map((field) => field(new Date(time), elapsed)).join('') : undefined;
  };
}

function fieldOf({ code, text }: Token, before: readonly Token[], after: readonly Token[]): Field {
  const padded = (value: number, width = code.length): string =>
    String(value).padStart(Math.min(width, 2), '0');
  const named = (name = ''): string => name.slice(0, code.length === 3 ? 3 : undefined);

  if (ELAPSED.test(code)) {
    return (_, elapsed) => padded(Math.floor(elapsed / (UNIT_MS[code.charAt(1)] ?? 1)), code.length - 2);
  }
  if (isMeridiem(code)) return (date) => text.split('/')[date.getUTCHours() < 12 ? 0 : 1] ?? '';
  switch (code[0]) {
    case 'y':
      return (date) => String(date.getUTCFullYear()).slice(code.length > 2 ? 0 : 2);
    case 'm':
      if (code.length > 2) return (date) => named(MONTHS[date.getUTCMonth()]);
      if (meansMinutes(before, after)) return (date) => padded(date.getUTCMinutes());
      return (date) => padded(date.getUTCMonth() + 1);
    case 'd':
      return (date) => (code.length > 2 ? named(WEEKDAYS[date.getUTCDay()]) : padded(date.getUTCDate()));
    case 'h':
      if (![...before, ...after].some((token) => isMeridiem(token.code)))
        return (date) => padded(date.getUTCHours());
      return (date) => padded(date.getUTCHours() % 12 || 12);
    case 's':
      return (date) => padded(date.getUTCSeconds());
    case '0': {
      const place = before.filter((token) => token.code === '0').length;
      return (date) => String(date.getUTCMilliseconds()).padStart(3, '0')[place] ?? '0';
    }
    default:
      return () => text;
  }
}

function isMeridiem(code: string): boolean {
  return code === 'am/pm' || code === 'a/p';
}

/** `m` is minutes after hours or before seconds, and otherwise the month. */
function meansMinutes(before: readonly Token[], after: readonly Token[]): boolean {
  return (
    /^\[?h/.test(before.findLast(isDateToken)?.code ?? '') ||
    /^\[?s/.test(after.find(isDateToken)?.code ?? '')
  );
}
