import { tableRow } from '../output.js';

/** The widest sheet that Excel and LibreOffice make. */
export const MAX_COLUMNS = 16_384;

/** The cells of a row that hold something, by column. */
export type Row = Map<number, string>;

/** A sheet's rows. Columns that are empty throughout are left out, and empty rows become one blank line. */
export class Grid {
  readonly #rows: Row[] = [];
  readonly #columns = new Set<number>();
  /** No more than the length of the text that the rows will make. */
  chars = 0;

  add(row: Row): void {
    if (row.size === 0 && !this.#rows.at(-1)?.size) return;
    this.#rows.push(row);
    for (const [column, text] of row) {
      this.#columns.add(column);
      this.chars += text.length + 1;
    }
  }

  *lines(): Generator<string> {
    const places = new Map(
      [...this.#columns].toSorted((a, b) => a - b).map((column, place) => [column, place]),
    );
    for (const row of this.#rows) {
      const cells: string[] = [];
      for (const [column, text] of row) cells[places.get(column) ?? 0] = text;
      yield tableRow(Array.from(cells, (text: string | undefined) => text ?? ''));
    }
  }
}
