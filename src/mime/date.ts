import { withoutComments } from './lexical.js';

const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];

/** Hours east of UTC: the names of RFC 5322 §4.3, then others that have only one meaning. */
// prettier-ignore
const ZONES = new Map(Object.entries({
  est: -5, edt: -4, cst: -6, cdt: -5, mst: -7, mdt: -6, pst: -8, pdt: -7,
  cet: 1, cest: 2, met: 1, mest: 2, eet: 2, eest: 3, msk: 3, msd: 4, jst: 9, kst: 9,
}));

const LONGEST_DATE = 256;
const TIME = /(?<!\d)(\d{1,2}) ?: ?(\d{1,2})(?: ?: ?(\d{1,2})(?:\.\d+)?)?(?: ?([ap])m\b)?/;

interface Day {
  readonly year: number;
  /** January is 0. */
  readonly month: number;
  readonly day: number;
}

/**
 * Reads a date of RFC 5322 §3.3 with its obsolete forms, and also IMAP's, asctime's and ISO 8601's. A missing or
 * unknown zone counts as UTC (§4.3), never as this machine's. A day that does not exist gives nothing.
 */
export function parseDate(text: string): Date | undefined {
  const clean = withoutComments(text.slice(0, LONGEST_DATE)).toLowerCase().replace(/\s+/g, ' ');
  const time = TIME.exec(clean);
  const before = time ? clean.slice(0, time.index) : clean;
  const after = time ? clean.slice(time.index + time[0].length) : '';
  const day = readDay(before, after);
  const seconds = time ? secondsOfDay(time) : 0;
  if (day === undefined || seconds === undefined) return undefined;
  const midnight = new Date(Date.UTC(day.year, day.month, day.day));
  if (midnight.getUTCMonth() !== day.month || day.year < 1900) return undefined;
  return new Date(midnight.getTime() + (seconds - zoneMinutes(after) * 60) * 1000);
}

function readDay(before: string, after: string): Day | undefined {
  const iso = /(\d{4})-(\d\d)-(\d\d)/.exec(before);
  if (iso) return { year: Number(iso[1]), month: Number(iso[2]) - 1, day: Number(iso[3]) };
  // The last name counts: in Spanish, French and Italian a weekday begins with "mar".
  const names = before.match(/[a-z]+/g) ?? [];
  const month = names.map((name) => MONTHS.indexOf(name.slice(0, 3))).findLast((index) => index !== -1);
  // asctime puts the year after the time.
  const [day, year = / (\d{4})\b/.exec(after)?.[1]] = before.match(/\d+/g) ?? [];
  if (month === undefined || day === undefined || year === undefined) return undefined;
  if (day.length > 2 || year.length > 4) return undefined;
  return { year: fullYear(year), month, day: Number(day) };
}

/** RFC 5322 §4.3. */
function fullYear(digits: string): number {
  const year = Number(digits);
  if (digits.length === 4) return year;
  return year + (year < 50 ? 2000 : 1900);
}

function secondsOfDay([, hour, minute, second = '0', half]: RegExpExecArray): number | undefined {
  const hours = half === undefined ? Number(hour) : (Number(hour) % 12) + (half === 'p' ? 12 : 0);
  if (Number(hour) > 23 || Number(minute) > 59 || Number(second) > 60) return undefined;
  return hours * 3600 + Number(minute) * 60 + Number(second);
}

function zoneMinutes(text: string): number {
  const [, sign, hours, minutes = '0'] = /([+-])(\d{1,2}):?([0-5]\d)?(?!\d)/.exec(text) ?? [];
  if (hours === undefined) return (ZONES.get(/[a-z]+/.exec(text)?.[0] ?? '') ?? 0) * 60;
  return Number(hours) > 23 ? 0 : (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
}
