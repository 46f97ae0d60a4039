import type { Line } from './lines.js';

const LONGEST_EXCERPT = 100;

/** The end of a removed quotation, as one quoted line that shows what the text below it answers. */
export function excerpt(quotation: readonly Line[]): string {
  const depth = quotation.reduce(
    (least, line) => (line.tokens.length > 0 ? Math.min(least, line.depth) : least),
    Infinity,
  );
  const text = quotation.map((line) => (line.depth === depth ? line.text : '')).join('\n');
  const paragraphs = text.trim().split(/\n{2,}/);
  const last = paragraphs.at(-1) ?? '';
  const previous = paragraphs.at(-2) ?? '';
  // "Thanks, Ann" is not what was answered.
  const isClosing = last.length < 30 && !/[?？]/.test(last) && /[?？]$/.test(previous);
  return `> ${tail((isClosing ? previous : last).replace(/\s+/g, ' '))}`;
}

function tail(text: string): string {
  if (text.length <= LONGEST_EXCERPT) return text;
  const end = text.slice(-LONGEST_EXCERPT);
  const sentence = /[.!?。] (?=.{20})/.exec(end);
  return `… ${sentence ? end.slice(sentence.index + 2) : end.replace(/^\S{0,20} |^[\udc00-\udfff]/, '')}`;
}
