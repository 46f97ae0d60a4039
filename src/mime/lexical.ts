/** Where the comment that opens at `start` ends (RFC 5322 §3.2.2); the end of the text if it is never closed. */
export function commentEnd(text: string, start: number): number {
  let depth = 0;
  for (let index = start; index < text.length; index++) {
    const character = text[index];
    if (character === '\\') index++;
    else if (character === '(') depth++;
    else if (character === ')' && --depth === 0) return index + 1;
  }
  return text.length;
}

/** Where the quoted string that opens at `start` ends (RFC 5322 §3.2.4), or nothing if it is never closed. */
export function quotedEnd(text: string, start: number): number | undefined {
  for (let index = start + 1; index < text.length; index++) {
    if (text[index] === '\\') index++;
    else if (text[index] === '"') return index + 1;
  }
  return undefined;
}

/** `text` with a space in place of each comment. For fields that hold no quoted strings. */
export function withoutComments(text: string): string {
  let kept = '';
  let position = 0;
  for (let open = text.indexOf('('); open !== -1; open = text.indexOf('(', position)) {
    kept += `${text.slice(position, open)} `;
    position = commentEnd(text, open);
  }
  return kept + text.slice(position);
}

/** What a quoted string or a comment holds. */
export function unquote(text: string): string {
  return text.slice(1, -1).replace(/\\([^])/g, '$1');
}
