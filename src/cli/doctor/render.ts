import { styleText } from 'node:util';
import type { Finding } from './findings.js';

const COLOURS = { ok: 'green', warn: 'yellow', FAIL: 'red' } as const;
const TOPIC_WIDTH = 14;
const INDENT = ' '.repeat(10 + TOPIC_WIDTH);

/** A line to a finding, or on a terminal as many as its width needs. */
export function renderFinding({ level, topic, text }: Finding, output: NodeJS.WriteStream): string {
  const head = (mark: string): string =>
    `    ${mark}${' '.repeat(6 - level.length)}${topic.padEnd(TOPIC_WIDTH)}`;
  if (!output.isTTY) return `${head(level)}${text}`;
  const width = Math.max(30, output.columns - INDENT.length - 1);
  const lines = text.match(new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S+`, 'g')) ?? [];
  return `${head(output.hasColors() ? styleText(COLOURS[level], level) : level)}${lines.join(`\n${INDENT}`)}`;
}
