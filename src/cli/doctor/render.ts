import { styleText } from 'node:util';
import { hanging, widthOf } from '../wrap.js';
import type { Finding } from './findings.js';

const COLOURS = { ok: 'green', warn: 'yellow', FAIL: 'red' } as const;
const TOPIC_WIDTH = 14;

/** A line to a finding, or on a terminal as many as its width needs. */
export function renderFinding({ level, topic, text }: Finding, output: NodeJS.WriteStream): string {
  const head = (mark: string): string =>
    `    ${mark}${' '.repeat(6 - level.length)}${topic.padEnd(TOPIC_WIDTH)}`;
  const mark = output.isTTY && output.hasColors() ? styleText(COLOURS[level], level) : level;
  return `${head(mark)}${hanging(text, widthOf(output), head(level).length)}`;
}
