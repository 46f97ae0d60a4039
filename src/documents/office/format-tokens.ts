/** A piece of a number format. */
export interface Token {
  /** What it means, in lower case, such as `0`, `yyyy` or `[red]`; '' for quoted text. */
  readonly code: string;
  /** What it shows where it means nothing more. */
  readonly text: string;
}

const TOKEN = /"[^"]*"?|[\\_*].|\[[^\]]*\]|general|am\/pm|a\/p|e[+-]|y+|m+|d+|h+|s+|./gisu;

/** The tokens of each section of a format. */
export function tokensOf(format: string): Token[][] {
  const sections: Token[][] = [[]];
  for (const [source] of format.matchAll(TOKEN)) {
    if (source === ';') sections.push([]);
    else sections.at(-1)?.push(tokenOf(source));
  }
  return sections;
}

function tokenOf(source: string): Token {
  switch (source[0]) {
    case '"':
      return { code: '', text: source.replaceAll('"', '') };
    case '\\':
      return { code: '', text: source.slice(1) };
    case '_':
    case '*':
      // Padding, to the width of a character or of the cell.
      return { code: '', text: '' };
    case '[':
      // Of what stands in brackets only a currency shows, as in [$€-407].
      return { code: source.toLowerCase(), text: /^\[\$([^\]-]*)/.exec(source)?.[1] ?? '' };
    default:
      return { code: source.toLowerCase(), text: source };
  }
}
