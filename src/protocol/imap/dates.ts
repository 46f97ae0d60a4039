import { parseDate } from '../../mime/date.js';

const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];

/** The way that nearly all of RFC 5322's and RFC 9051's dates are written. */
const REGULAR =
  /^(?:\w{3}, )? ?(\d\d?)[ -](\w{3})[ -](20\d\d) ([01]\d|2[0-3]):([0-5]\d):([0-5]\d) ([+-][01]\d[0-5]\d)(?: \(\w+\))?$/;

/** Gives what `parseDate` gives. A listing reads two dates for each message, so regular ones take a short cut. */
export function readDate(text: string): Date | undefined {
  const match = REGULAR.exec(text);
  const month = MONTHS.indexOf(match?.[2] ?? '');
  if (!match || month < 0) return parseDate(text);
  const day = Number(match[1]);
  const year = Number(match[3]);
  const midnight = Date.UTC(year, month, day);
  if (day === 0 || (day > 28 && midnight >= Date.UTC(year, month + 1))) return undefined;
  const zone = Number(match[7]);
  const minutes = (Number(match[4]) - Math.trunc(zone / 100)) * 60 + Number(match[5]) - (zone % 100);
  return new Date(midnight + (minutes * 60 + Number(match[6])) * 1000);
}

/** The day in UTC as RFC 9051 writes it, such as `05-Mar-2026`. */
export function formatDay(date: Date): string {
  const [year, , day] = date.toISOString().slice(0, 10).split('-');
  return `${day}-${MONTHS[date.getUTCMonth()]}-${year}`;
}
