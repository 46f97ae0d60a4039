import assert from 'node:assert/strict';
import childProcess, { fork } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import { readFileSync, readlinkSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { test } from 'node:test';
import { setImmediate, setTimeout } from 'node:timers/promises';
import {
  MAX_CALENDAR_CHARS,
  READING_CPU_MS,
  MAX_DOCUMENT_BYTES,
  MAX_UNPACKED_BYTES,
} from '#dist/documents/limits.js';
import { readCalendar, readDocument } from '#dist/documents/read.js';
import { Slots } from '#dist/documents/sandbox/slots.js';
import { calendar, docx, ENDLESS_CALENDAR, event, fixture, odf, office, UTC, zip } from './build.js';

const LINUX = { skip: process.platform !== 'linux' && 'reads /proc' };

/** The archive with its main part's unpacked size overwritten in the central directory. */
function declaring(size, archive) {
  archive.writeUInt32LE(size, archive.lastIndexOf('parts/main.xml') - 22);
  return archive;
}

const entities = Array.from({ length: 9 }, (_, n) => `<!ENTITY e${n + 1} "${`&e${n};`.repeat(10)}">`).join(
  '',
);
const withEntity = (declarations) =>
  office(
    `<!DOCTYPE d [${declarations}]><w:document><w:body><w:p><w:t>&e9;</w:t></w:p></w:body></w:document>`,
  );

/** A table cell that holds a list, each of whose labels has a million letters. */
function withLongLabels(count) {
  const numbering = `<w:numbering><w:num w:numId="1"><w:lvlOverride w:ilvl="0">
    <w:lvl><w:lvlText w:val="${'ж'.repeat(1e6)}"/></w:lvl></w:lvlOverride></w:num></w:numbering>`;
  const item = '<w:p><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr><w:t>x</w:t></w:p>';
  return docx(`<w:tbl><w:tr><w:tc>${item.repeat(count)}</w:tc></w:tr></w:tbl>`, { numbering });
}

for (const [name, bytes, reason, detail] of [
  ['a file past the size limit', Buffer.alloc(MAX_DOCUMENT_BYTES + 1), 'oversized', 'file'],
  ['a zip bomb', office(Buffer.alloc(MAX_UNPACKED_BYTES + 1)), 'oversized', 'unpacked'],
  ['a zip bomb that understates its size', declaring(100, docx('<w:p/>'.repeat(200_000))), 'corrupt'],
  ['an entity bomb', withEntity(`<!ENTITY e0 "ha">${entities}`), 'corrupt'],
  ['an external entity', withEntity(`<!ENTITY e9 SYSTEM "${import.meta.url}">`), 'corrupt'],
  [
    '10,000 nested elements',
    docx('<w:sdt>'.repeat(10_000) + '</w:sdt>'.repeat(10_000)),
    'oversized',
    'nesting',
  ],
  ['half of a Word file', fixture('invoice.docx').subarray(0, 4000), 'corrupt'],
  ['the start of a PDF', fixture('invoice.pdf').subarray(0, 300), 'corrupt'],
  ['an empty file', Buffer.alloc(0), 'corrupt'],
  ['a plain zip', zip({ 'notes.txt': 'hello' }), 'unsupported', 'archive'],
  ['a drawing', odf('graphics', ''), 'unsupported'],
  ['an old Word file', fixture('invoice.doc'), 'unsupported', 'legacy-office'],
]) {
  test(`${name} is ${reason}`, () =>
    assert.rejects(readDocument(bytes, UTC), { name: 'DocumentError', reason, detail }));
}

/** Filling memory takes processor time too, so on a slow machine the limit on time could be met first. */
function stopChildClocks(t) {
  const stopped = '--import=data:text/javascript,process.cpuUsage=()=>({user:0,system:0})';
  const realFork = fork;
  const { mock } = t.mock.method(childProcess, 'fork', (module, options) =>
    realFork(module, { ...options, execArgv: [...options.execArgv, stopped] }),
  );
  syncBuiltinESMExports();
  t.after(() => {
    mock.restore();
    syncBuiltinESMExports();
  });
  return mock;
}

for (const [name, labels] of Object.entries({ 'the heap': 500, 'a string': 600 })) {
  test(`text that outgrows ${name} is oversized`, async (t) => {
    const forks = stopChildClocks(t);
    await assert.rejects(readDocument(withLongLabels(labels), UTC), {
      reason: 'oversized',
      detail: 'memory',
    });
    assert.equal(forks.callCount(), 1);
  });
}

test('a calendar that is endless, too long or too deep is stopped', async () => {
  await assert.rejects(readCalendar(ENDLESS_CALENDAR, UTC), { reason: 'timeout' });
  await assert.rejects(readCalendar('x'.repeat(MAX_CALENDAR_CHARS + 1), UTC), { reason: 'oversized' });
  await assert.rejects(readCalendar('BEGIN:VCALENDAR\n'.repeat(10_000), UTC), { detail: 'nesting' });
});

test('documents and calendars come back from the child whole', async () => {
  const [invoice, budget, { events }] = await Promise.all([
    readDocument(fixture('invoice.pdf'), UTC),
    readDocument(fixture('budget.xlsx'), UTC),
    readCalendar(calendar(event('DTSTART:20260301T100000Z')), UTC),
  ]);
  assert.match(invoice.sections[0].text, /Total \| {2}\| €1,234\.50/);
  assert.equal(budget.sections[1].name, 'Форматы');
  assert.deepEqual(events[0].start.instant, new Date('2026-03-01T10:00Z'));
});

test("a mistaken time zone is the caller's fault", () =>
  assert.rejects(readCalendar(calendar(), { timezone: 'Mars/Olympus' }), RangeError));

/** Starts a reading that would not end by itself, and gives its process. */
async function startEndless(signal) {
  let child;
  const remember = (message) => (child = message.process);
  subscribe('child_process', remember);
  const reading = readCalendar(ENDLESS_CALENDAR, { ...UTC, signal });
  unsubscribe('child_process', remember);
  await once(child, 'spawn');
  return { child, reading };
}

test('the child has neither our environment nor our stdout, and an abort ends it', LINUX, async () => {
  const controller = new AbortController();
  const { child, reading } = await startEndless(controller.signal);
  const variables = readFileSync(`/proc/${child.pid}/environ`, 'utf8').split('\0');
  assert.deepEqual(
    variables.filter((entry) => entry && !/^NODE_(?:CHANNEL_|V8_COVERAGE)/.test(entry)),
    [],
  );
  assert.equal(readlinkSync(`/proc/${child.pid}/fd/1`), '/dev/null');

  controller.abort(new Error('Enough'));
  await assert.rejects(reading, { message: 'Enough' });
  assert.equal(child.signalCode, 'SIGKILL');
});

test(
  'a child that the system kills counts as out of memory, and any other end as our own fault',
  LINUX,
  async () => {
    for (const [signal, error] of [
      ['SIGKILL', { reason: 'oversized', detail: 'memory' }],
      ['SIGTERM', { name: 'Error', message: /SIGTERM/ }],
    ]) {
      const { child, reading } = await startEndless();
      child.kill(signal);
      await assert.rejects(reading, error);
    }
  },
);

/** A process's time on the processor, which Linux counts in hundredths of a second. */
function cpuMilliseconds(pid) {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(' ').slice(13);
  return (Number(user) + Number(system)) * 10;
}

test('a busy child dies as soon as its channel closes, as it does when the parent dies', LINUX, async () => {
  const child = fork(new URL(import.meta.resolve('#dist/documents/sandbox/child.js')), { execArgv: [] });
  child.send([{ kind: 'calendar', text: ENDLESS_CALENDAR, ...UTC }]);
  let spent = 0;
  while (child.signalCode === null) {
    spent = cpuMilliseconds(child.pid);
    if (spent > 700 && child.connected) child.disconnect();
    await setTimeout(10);
  }
  assert.ok(spent < READING_CPU_MS, `it ran on for ${spent} ms`);
});

test('tasks wait for a slot in order, and one that is aborted gives up its place', async () => {
  const slots = new Slots(2);
  const finishers = new Map();
  const controller = new AbortController();
  const start = (name, signal) =>
    slots.run(() => new Promise((resolve) => finishers.set(name, resolve)), signal);
  const tasks = [start('a'), start('b')];
  const aborted = start('c', controller.signal);
  tasks.push(start('d'), start('e'));

  controller.abort();
  await assert.rejects(aborted, { name: 'AbortError' });
  for (const [next, started] of [
    ['a', 'ab'],
    ['b', 'abd'],
    ['d', 'abde'],
    ['e', 'abde'],
  ]) {
    assert.equal([...finishers.keys()].join(''), started);
    finishers.get(next)();
    await setImmediate();
  }
  await Promise.all(tasks);
});
