import { cleanLine } from '../mcp/render/untrusted.js';

const BAR_WIDTH = 20;
const REDRAW_INTERVAL = 100;

/** One line on stderr that redraws itself. It shows nothing unless that is a terminal. */
export class ProgressBar {
  #drawnAt = 0;

  show(label: string, done: number, total: number): void {
    if (Date.now() - this.#drawnAt < REDRAW_INTERVAL) return;
    this.#drawnAt = Date.now();
    const filled = Math.round(Math.min(1, done / Math.max(1, total)) * BAR_WIDTH);
    this.#draw(`[${'#'.repeat(filled).padEnd(BAR_WIDTH, '.')}] ${done}/${total} ${cleanLine(label, 40)}`);
  }

  clear(): void {
    this.#draw('');
  }

  #draw(line: string): void {
    if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${line}`);
  }
}
