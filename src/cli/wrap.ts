/** The columns that a line may fill. Output that goes to no terminal is never wrapped or cut. */
export function widthOf(output: NodeJS.WritableStream & { readonly columns?: number }): number {
  // Some terminals start a new line once the last column is written.
  return output.columns ? output.columns - 1 : Infinity;
}

/** Breaks lines between words, for text that starts `indent` columns in. A word, such as a path, stays whole. */
export function wrap(text: string, width: number, indent: number): string[] {
  const room = Math.max(30, width - indent);
  return text
    .split('\n')
    .flatMap((line) =>
      line.length <= room ? line : (line.match(new RegExp(`\\S.{0,${room - 1}}(?= |$)|\\S+`, 'g')) ?? []),
    );
}

/** `text` after a head that is `indent` columns wide, with its further lines under its first. */
export function hanging(text: string, width: number, indent: number): string {
  return wrap(text, width, indent).join(`\n${' '.repeat(indent)}`);
}
