import { withoutComments } from './lexical.js';
import { decodeWords } from './words.js';

/**
 * The ids in Message-ID, In-Reply-To or References, each in angle brackets. Phrases and comments between them are
 * skipped (RFC 5322 §4.5.4), and ids that were written without brackets get them.
 */
export function parseMessageIds(text: string): string[] {
  // Some mailers encode an id that is too long for a line; others fold it in the middle.
  const decoded = text.includes('<') ? text : decodeWords(text);
  const bracketed = decoded.match(/<[^<>]*>|\([^()]*\)/g)?.filter((item) => item.startsWith('<')) ?? [];
  if (bracketed.length > 0) return bracketed.map((id) => id.replace(/\s/g, '')).filter((id) => id !== '<>');
  const words = withoutComments(decoded).match(/[^\s,<>]+/g) ?? [];
  return words.filter((word) => words.length === 1 || word.includes('@')).map((word) => `<${word}>`);
}
