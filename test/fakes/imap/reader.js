import { bad, decodeName, no } from './wire.js';

const ATOM = /[^\0- (){%*"\\\]\x7f-\xff]+/y;
const ASTRING_ATOM = /[^\0- (){%*"\\\x7f-\xff]+/y;
const PATTERN_ATOM = /[^\0- (){"\\\x7f-\xff]+/y;
const QUOTED = /"((?:[^\0\r\n"\\\x80-\xff]|\\["\\])*)"/y;
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
const LARGEST_NUMBER = 2 ** 32 - 1;

export const SYSTEM_FLAGS = ['\\Answered', '\\Flagged', '\\Deleted', '\\Seen', '\\Draft'];

/** A cursor over one command that holds it to the grammar of RFC 3501 9; any slip is a BAD. */
export class Reader {
  #bytes;
  #position = 0;

  constructor(bytes) {
    this.#bytes = bytes;
  }

  get done() {
    return this.#position === this.#bytes.length;
  }

  /** Consumes and returns a match of a sticky pattern, if there is one here. */
  accept(pattern) {
    pattern.lastIndex = this.#position;
    const match = pattern.exec(this.#bytes);
    if (match) this.#position = pattern.lastIndex;
    return match;
  }

  expect(pattern, what) {
    const match = this.accept(pattern);
    if (!match) throw bad(`Expected ${what} at byte ${this.#position}`);
    return match;
  }

  sees(pattern) {
    pattern.lastIndex = this.#position;
    return pattern.test(this.#bytes);
  }

  space() {
    this.expect(/ /y, 'a space');
    return this;
  }

  end() {
    if (!this.done) throw bad(`Unexpected text at byte ${this.#position}`);
  }

  atom() {
    return this.expect(ATOM, 'an atom')[0];
  }

  keyword() {
    return this.atom().toUpperCase();
  }

  number() {
    const number = Number(this.expect(/\d+/y, 'a number')[0]);
    if (number > LARGEST_NUMBER) throw bad('Number too large');
    return number;
  }

  literal() {
    const size = Number(this.expect(/\{(\d+)\+?\}\r\n/y, 'a literal')[1]);
    const bytes = this.#bytes.slice(this.#position, (this.#position += size));
    if (bytes.includes('\0')) throw bad('NUL in a literal');
    return bytes;
  }

  string() {
    if (this.sees(/\{/y)) return this.literal();
    return this.expect(QUOTED, 'a literal or a 7-bit quoted string')[1].replace(/\\(.)/g, '$1');
  }

  astring() {
    return this.accept(ASTRING_ATOM)?.[0] ?? this.string();
  }

  pattern() {
    return this.accept(PATTERN_ATOM)?.[0] ?? this.string();
  }

  mailbox() {
    const name = decodeName(this.astring());
    if (name === undefined) throw no('Mailbox name is not valid mUTF-7');
    return name;
  }

  /** One or more items with single spaces between them. */
  several(item) {
    const items = [item()];
    while (this.accept(/ /y)) items.push(item());
    return items;
  }

  list(item, { mayBeEmpty = false } = {}) {
    this.expect(/\(/y, '"("');
    const items = mayBeEmpty && this.sees(/\)/y) ? [] : this.several(item);
    this.expect(/\)/y, '")"');
    return items;
  }

  flag() {
    if (!this.accept(/\\/y)) return this.atom();
    const name = `\\${this.keyword()}`;
    const flag = SYSTEM_FLAGS.find((known) => known.toUpperCase() === name);
    if (!flag) throw bad(`Invalid system flag ${name}`);
    return flag;
  }

  flags() {
    return this.list(() => this.flag(), { mayBeEmpty: true });
  }

  /** Pairs of ends as the client wrote them, with Infinity for "*". */
  sequenceSet() {
    const end = () => {
      if (this.sees(/0/y)) throw bad('Invalid sequence set');
      return this.accept(/\*/y) ? Infinity : this.number();
    };
    const ranges = [];
    do {
      const first = end();
      ranges.push([first, this.accept(/:/y) ? end() : first]);
    } while (this.accept(/,/y));
    return ranges;
  }

  /** Midnight UTC of the day, in milliseconds. */
  date() {
    const [, , day, month, year] = this.expect(/("?)(\d\d?)-([a-z]{3})-(\d{4})\1/iy, 'a date');
    return midnight(day, month, year);
  }

  dateTime() {
    const pattern = /"([ \d]\d)-([a-z]{3})-(\d{4}) (\d\d:\d\d:\d\d) ([+-]\d\d)(\d\d)"/iy;
    const [, day, month, year, time, hours, minutes] = this.expect(pattern, 'a date and time');
    const sinceMidnight = Date.parse(`1970-01-01T${time}${hours}:${minutes}`);
    if (Number.isNaN(sinceMidnight)) throw bad('Invalid time');
    return new Date(midnight(day, month, year) + sinceMidnight);
  }
}

function midnight(day, monthName, year) {
  const month = MONTHS.indexOf(monthName.toLowerCase());
  const date = new Date(Date.UTC(Number(year), month, Number(day)));
  if (date.getUTCMonth() !== month) throw bad('Invalid date');
  return date.getTime();
}
