import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Deadline } from '#dist/documents/deadline.js';
import { GRACE_CPU_MS, MAX_READING_CPU_MS, READING_CPU_MS } from '#dist/documents/limits.js';
import { parseDocument } from '#dist/documents/parse.js';
import { fixture, UTC } from './build.js';

/** Stands in for the processor's clock. */
function clockFor(context) {
  const clock = { now: 0 };
  context.mock.method(process, 'cpuUsage', () => ({ user: clock.now * 1000, system: 0 }));
  return clock;
}

test('a steady flow of pages is read up to the longer limit, as both threads see it', (context) => {
  const clock = clockFor(context);
  const watcher = new Deadline();
  const reader = new Deadline(watcher.shared);
  for (; !reader.passed; clock.now += 25) reader.extendByPage();
  assert.deepEqual([clock.now, watcher.ignored], [MAX_READING_CPU_MS + 25, false]);
});

test('cheap pages save up no time', (context) => {
  const clock = clockFor(context);
  const deadline = new Deadline();
  for (let page = 0; page < 1000; page++) deadline.extendByPage();
  clock.now = READING_CPU_MS + GRACE_CPU_MS + 1;
  assert.ok(deadline.ignored);
});

test('when time is up, the pages so far are returned as cut, and none at all is a timeout', async (context) => {
  const clock = clockFor(context);
  const deadline = new Deadline();
  context.mock.method(deadline, 'extendByPage', () => (clock.now = READING_CPU_MS + 1));
  const read = () => parseDocument(fixture('invoice.pdf'), UTC.timezone, deadline);
  const { sections, cut } = await read();
  assert.deepEqual([sections.length, cut], [1, true]);
  await assert.rejects(read(), { reason: 'timeout' });
});
