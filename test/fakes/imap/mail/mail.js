import { Part } from './part.js';
import { searchableBody } from './text.js';

// Above 2^53, like Gmail's ids, so that a client that reads them as doubles goes wrong.
let lastId = 1_800_000_000_000_000_000n;

/** A stored message, parsed when first needed. Bare line feeds become CRLF, as on Dovecot. */
export class Mail {
  id = ++lastId;
  #root;
  #bodyText;

  constructor(bytes, date) {
    this.bytes = bytes.replace(/(?<!\r)\n/g, '\r\n');
    this.date = new Date(Math.floor(date.getTime() / 1000) * 1000);
  }

  get root() {
    return (this.#root ??= new Part(this.bytes));
  }

  get bodyText() {
    return (this.#bodyText ??= searchableBody(this.root).toLowerCase());
  }

  /** The moment in the Date header, or NaN. */
  get sentTime() {
    return Date.parse(this.root.header('date') ?? '');
  }

  /** The day in the Date header as its writer saw it, as midnight UTC (RFC 3501 6.4.4). */
  get sentDay() {
    return Date.parse(`${/\d\d? \w{3} \d{2,4}/.exec(this.root.header('date') ?? '')?.[0]} 00:00 +0000`) || 0;
  }
}
