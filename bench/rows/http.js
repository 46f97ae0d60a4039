// Many people on one shared server, each with a mailbox and a login of their own.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { HEADER_AUTH, loginOf, MCP_HEADERS, toolCall } from '../../test/support/http.js';
import { seeded } from '../../test/support/random.js';
import { OURS } from '../contenders.js';
import { fillMailbox } from '../mailbox/maildir.js';
import { SMALLEST } from '../mailbox/messages.js';
import { memoryOf } from '../memory.js';
import { startDelayingProxy } from '../proxy.js';
import { median } from '../sampling.js';

const USERS = 200;
const LONGEST_PAUSE = 4_000;

export async function http({ dovecot, httpSeconds }) {
  const users = Array.from({ length: USERS }, (_, index) => `user${index}@example.org`);
  fillMailbox(dovecot, { user: users[0], count: SMALLEST, largeBytes: 1e4 });
  for (const user of users.slice(1)) execFileSync('cp', ['-al', dovecot.home(users[0]), dovecot.home(user)]);
  const proxy = await startDelayingProxy(dovecot.ports.imaps);
  const { args, env } = OURS.command({ dovecot, proxy }, [
    '--transport=http',
    '--addr=127.0.0.1:0',
    HEADER_AUTH,
  ]);
  const child = spawn(process.execPath, args, { env, stdio: ['ignore', 'ignore', 'pipe'] });
  const memory = [];
  const watch = setInterval(() => memory.push(memoryOf(child.pid, 'VmRSS')), 500);
  try {
    const url = await listeningUrl(child);
    const end = performance.now() + httpSeconds * 1000;
    const calls = (await Promise.all(users.map((user, index) => work(url, user, seeded(index), end)))).flat();
    const failures = calls.filter(({ failure }) => failure);
    if (failures.length > 0) console.error(`The first failure: ${failures[0].failure}`);
    const times = calls.map(({ ms }) => ms).sort((a, b) => a - b);
    const fifth = (index) =>
      median(memory.slice((memory.length * index) / 5, (memory.length * (index + 1)) / 5));
    const title = `HTTP, ${USERS} users for ${httpSeconds} s`;
    return [
      { name: `${title}: calls`, ours: calls.length },
      { name: `${title}: errors`, ours: failures.length, most: 0 },
      { name: `${title}: median call`, unit: 'ms', ours: median(times) },
      { name: `${title}: 99th percentile`, unit: 'ms', ours: times[Math.floor(times.length * 0.99)] },
      { name: `${title}: peak memory`, unit: 'MB', ours: memoryOf(child.pid, 'VmHWM') },
      { name: `${title}: memory in the last fifth, over the third`, ours: fifth(4) / fifth(2), most: 1.1 },
      { name: `${title}: connections at once`, ours: proxy.counts.peak, most: 2 * USERS },
    ];
  } finally {
    clearInterval(watch);
    if (child.kill()) await once(child, 'exit');
  }
}

function listeningUrl(child) {
  return new Promise((resolve, reject) => {
    child.once('exit', () => reject(new Error('The HTTP server ended before it listened.')));
    createInterface(child.stderr).on('line', (line) => {
      if (line.includes('"listening"')) resolve(JSON.parse(line).url);
    });
  });
}

/** One person's calls. Now and then they come three at once, as a model sends them. */
async function work(url, user, random, end) {
  const choose = () =>
    random.pick([
      ['list_messages', {}],
      ['get_message', { uid: random.int(1, SMALLEST) }],
      ['get_message', { uid: random.int(1, SMALLEST) }],
      ['search_messages', { from: `firm${random.int(0, 59)}.example` }],
      ['list_folders', {}],
      ['mark_message', { uid: random.int(1, SMALLEST), flagged: random.chance() }],
    ]);
  const calls = [];
  while ((await sleep(random.int(0, LONGEST_PAUSE)), performance.now() < end)) {
    const count = random.chance(0.1) ? 3 : 1;
    calls.push(...(await Promise.all(random.list(count, count, () => call(url, user, ...choose())))));
  }
  return calls;
}

async function call(url, user, name, input) {
  const started = performance.now();
  const failure = await fetch(url, {
    method: 'POST',
    headers: { ...MCP_HEADERS, ...loginOf({ user }) },
    body: JSON.stringify(toolCall(name, input)),
  })
    .then((response) => response.text())
    .then((text) =>
      text.includes('"content":[') && !text.includes('"isError":true') ? undefined : text || 'No answer',
    )
    .catch((error) => String(error.cause ?? error));
  return { ms: performance.now() - started, failure };
}
