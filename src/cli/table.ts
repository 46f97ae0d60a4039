import { cleanLine } from '../mcp/render/untrusted.js';

export type Cell = string | number;

/** Aligned columns. Cells are cleaned, since mail can hold terminal escapes. `numeric` columns align right. */
export function table(
  head: readonly string[],
  rows: readonly (readonly Cell[])[],
  numeric: readonly number[] = [],
): string {
  const cells = [head, ...rows].map((row) => row.map((cell) => cleanLine(String(cell), 100)));
  const widths = head.map((_, column) =>
    cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  const pad = (cell: string, column: number): string =>
    numeric.includes(column) ? cell.padStart(widths[column] ?? 0) : cell.padEnd(widths[column] ?? 0);
  return cells.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}
