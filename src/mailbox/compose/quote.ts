// How a message shows the one that it answers or passes on. These words are for its recipients.
import type { Settings } from '../../accounts/settings.js';
import type { Address, Envelope } from '../../mime/types.js';
import { wallClock } from '../calendar.js';
import { oneLine } from './one-line.js';
import type { Body, OriginalRef } from './types.js';

type Locale = Pick<Settings, 'lang' | 'timezone'>;

const WORDS = {
  en: {
    wrote: (when: string, who: string): string => `${when && `On ${when}, `}${who} wrote:`,
    forwarded: '---------- Forwarded message ----------',
  },
  ru: {
    wrote: (when: string, who: string): string => `${when && `${when}, `}${who} пишет:`,
    forwarded: '---------- Пересланное сообщение ----------',
  },
};

const PREFIXES = {
  reply: { ours: 'Re:', known: /^(?:(?:re|aw|sv|отв|ответ|回复|答复)(?: ?[[(]\d+[\])])? ?[:：]\s*)+/iu },
  forward: { ours: 'Fwd:', known: /^(?:(?:fwd?|wg|tr|пересл|转发) ?[:：]\s*)+/iu },
};

/** The first line of a quotation that was written here. */
const QUOTE_START =
  /^(?:(?!>).+ (?:wrote|пишет):\n>|-{10} (?:Forwarded message|Пересланное сообщение) -{10}$)/m;

export function subjectFor(kind: OriginalRef['kind'], original: string): string {
  const { ours, known } = PREFIXES[kind];
  return `${ours} ${oneLine(original).replace(known, '')}`.trim();
}

export function replyQuote({ date, from }: Envelope, text: string, { lang, timezone }: Locale): string {
  const quoted = text.split('\n').map((line) => (/^(>|$)/.test(line) ? `>${line}` : `> ${line}`));
  return [WORDS[lang].wrote(date ? wallClock(date, timezone) : '', spell(from) || '?'), ...quoted].join('\n');
}

export function forwardQuote(envelope: Envelope, text: string, { lang, timezone }: Locale): string {
  const fields = Object.entries({
    From: spell(envelope.from),
    Date: envelope.date && wallClock(envelope.date, timezone),
    Subject: oneLine(envelope.subject),
    To: spell(envelope.to),
    Cc: spell(envelope.cc),
  }).flatMap(([name, value]) => (value ? [`${name}: ${value}`] : []));
  return [WORDS[lang].forwarded, ...fields, '', text].join('\n');
}

function spell(addresses: readonly Address[]): string {
  return oneLine(addresses.map(({ name, address }) => (name ? `${name} <${address}>` : address)).join(', '));
}

/** The quotation that ends a text, if it has one. */
export function quoteIn(text: string): string | undefined {
  const start = text.search(QUOTE_START);
  if (start < 0) return undefined;
  const quote = text.slice(start);
  const [first = '', ...rest] = quote.split('\n');
  // Answers written between the quoted lines belong to the text that is being replaced.
  return first.startsWith('-') || rest.every((line) => /^(>|$)/.test(line)) ? quote : undefined;
}

/** By their first lines, which name the message: a model that copies the rest seldom copies it exactly. */
export function quotesSame(written: string | undefined, quote: string): boolean {
  const head = (text: string): string =>
    text
      .trimEnd()
      .split('\n', quote.startsWith('-') ? 4 : 2)
      .join('\n');
  return written !== undefined && head(written) === head(quote);
}

export function withQuote(body: Body, quote: string | undefined): Body {
  if (quote === undefined) return body;
  const text = `${[body.text.trimEnd(), quote].filter(Boolean).join('\n\n')}\n`;
  if (body.html === undefined) return { text };
  const escaped = quote.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
  const block = `<br><div style="white-space:pre-wrap">${escaped}</div>`;
  const end = body.html.search(/<\/(?:body|html)>/i);
  return { text, html: end < 0 ? body.html + block : body.html.slice(0, end) + block + body.html.slice(end) };
}
