const SIGNATURE_SEPARATOR = '-- ';

/** Joins the soft-broken lines of format=flowed text (RFC 3676 §4) that has LF line ends. */
export function unflow(text: string, deletesSpace: boolean): string {
  const paragraphs: { readonly depth: number; text: string }[] = [];
  let isOpen = false;
  const hasLastBreak = text.endsWith('\n');
  for (const line of (hasLastBreak ? text.slice(0, -1) : text).split('\n')) {
    let depth = 0;
    while (line[depth] === '>') depth++;
    const content = line.slice(line[depth] === ' ' ? depth + 1 : depth);
    const isSeparator = content === SIGNATURE_SEPARATOR;
    const flows = content.endsWith(' ') && !isSeparator;
    const piece = flows && deletesSpace ? content.slice(0, -1) : content;
    const last = paragraphs.at(-1);
    // §4.5: a change of quote depth ends a paragraph even after a soft break.
    if (isOpen && last?.depth === depth && !isSeparator) last.text += piece;
    else paragraphs.push({ depth, text: piece });
    isOpen = flows;
  }
  const lines = paragraphs.map(
    ({ depth, text }) => '>'.repeat(depth) + (depth > 0 && text ? ' ' : '') + text,
  );
  return lines.join('\n') + (hasLastBreak ? '\n' : '');
}
