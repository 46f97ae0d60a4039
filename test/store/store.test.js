import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { MIGRATIONS } from '#dist/store/migrations/index.js';
import { openSqlite } from '#dist/store/sqlite.js';
import { Store } from '#dist/store/store.js';

const MINUTE = 60_000;
const ANN = { host: 'imap.example.org', port: 993, login: 'ann' };
const BINDING = { purpose: 'p', digest: 'd' };

const root = mkdtempSync(join(tmpdir(), 'mail-mcp-store-'));
after(() => rmSync(root, { recursive: true, force: true }));
const newDirectory = () => join(mkdtempSync(join(root, 'case-')), 'state');

async function open(t, directory = newDirectory()) {
  const store = await Store.open(directory);
  t.after(() => store.close());
  return { store, directory, state: store.stateOf(ANN, 'stdio') };
}

async function race(job) {
  const workers = Array.from({ length: 4 }, () => fork(new URL('worker.js', import.meta.url)));
  await Promise.all(workers.map((worker) => once(worker, 'message')));
  const reports = await Promise.all(
    workers.map(async (worker) => {
      let report;
      worker.on('message', (message) => (report = message)).send({ mailbox: ANN, ...job });
      assert.deepEqual(await once(worker, 'close'), [0, null]);
      return report;
    }),
  );
  const total = (key) => reports.reduce((sum, report) => sum + report[key], 0);
  return { redeemed: total('redeemed'), reserved: total('reserved') };
}

test('the directory and every file are private, and commits are synced', async (t) => {
  const { store, directory, state } = await open(t);
  const token = await state.tokens.issue(BINDING);
  assert.equal(statSync(directory).mode & 0o777, 0o700);
  assert.deepEqual(readdirSync(directory).sort(), ['state.db', 'state.db-shm', 'state.db-wal']);
  assert.deepEqual(await store.database.query('PRAGMA synchronous'), [{ synchronous: 2 }]);
  for (const name of readdirSync(directory)) {
    assert.equal(statSync(join(directory, name)).mode & 0o777, 0o600, name);
    assert.ok(!readFileSync(join(directory, name)).includes(token), name);
  }
});

test('an older schema is migrated and keeps its rows; a newer one is refused', async (t) => {
  const directory = newDirectory();
  const old = await openSqlite(directory);
  for (const statement of MIGRATIONS[0]) await old.run(statement);
  await old.run('CREATE TABLE migrations (version INTEGER PRIMARY KEY)');
  await old.run('INSERT INTO migrations VALUES (1)');
  await old.run("INSERT INTO tokens VALUES ('h', 'm', 'c', 'p', 'd', NULL, 1, NULL)");
  await old.close();

  const { store, state } = await open(t, directory);
  await state.counters.reserve({ counter: 'c', amount: 1, limit: 1 });
  assert.deepEqual(await store.database.query('SELECT hash FROM tokens'), [{ hash: 'h' }]);

  await store.database.run('INSERT INTO migrations VALUES (?)', [999]);
  await assert.rejects(Store.open(directory), {
    problem: { kind: 'newer-schema', found: 999, known: MIGRATIONS.length },
  });
});

test('a damaged or misplaced store is named and left as it is', async () => {
  const directory = newDirectory();
  const file = join(directory, 'state.db');
  const junk = 'not a database '.repeat(100);
  mkdirSync(directory);
  writeFileSync(file, junk);
  await assert.rejects(Store.open(directory), { name: 'StoreError', message: /state\.db: .*not a database/ });
  assert.equal(readFileSync(file, 'utf8'), junk);
  await assert.rejects(Store.open(file), { name: 'StoreError', message: /state\.db: EEXIST/ });
});

test('a transaction that fails leaves nothing, and a closed store refuses work', async (t) => {
  const { store, state } = await open(t);
  const demand = { counter: 'c', amount: 1, limit: 1 };
  const failing = state.locked(async ({ counters, scope }) => {
    await counters.reserve(demand);
    await scope.run('INSERT INTO migrations VALUES (1)');
  });
  await assert.rejects(failing, { name: 'StoreError', message: /UNIQUE/ });
  await state.counters.reserve(demand);
  await store.close();
  await assert.rejects(state.counters.check(demand), { message: /closed/ });
});

test('a token works once, for its own purpose, mailbox and caller', async (t) => {
  const { store, state } = await open(t);
  const token = await state.tokens.issue(BINDING, { uids: [1, 2] });
  const strangers = [
    store.stateOf(ANN, 'http'),
    ...[{ login: 'Ann' }, { port: 143 }, { host: 'example.net' }].map((change) =>
      store.stateOf({ ...ANN, ...change }, 'stdio'),
    ),
  ];
  for (const { tokens } of strangers)
    await assert.rejects(tokens.redeem(token, BINDING), { reason: 'unknown' });
  await assert.rejects(state.tokens.redeem(token, { ...BINDING, purpose: 'q' }), { reason: 'unknown' });
  assert.deepEqual(await state.tokens.redeem(token, BINDING), { uids: [1, 2] });
  await assert.rejects(state.tokens.redeem(token, BINDING), { reason: 'used' });
});

test('a change voids a token, and an old one expires and is pruned', async (t) => {
  t.mock.timers.enable({ apis: ['Date'], now: 1e12 });
  const { tokens } = (await open(t)).state;
  const [voided, late] = [await tokens.issue(BINDING), await tokens.issue(BINDING)];
  await assert.rejects(tokens.redeem(voided, { ...BINDING, digest: 'other' }), { reason: 'changed' });
  await assert.rejects(tokens.redeem(voided, BINDING), { reason: 'changed' });
  t.mock.timers.tick(10 * MINUTE);
  await assert.rejects(tokens.redeem(late, BINDING), { reason: 'expired' });
  t.mock.timers.tick(61 * MINUTE);
  await tokens.issue(BINDING);
  await assert.rejects(tokens.redeem(late, BINDING), { reason: 'unknown' });
});

test('a counter slides over the hour, and says when an amount will fit', async (t) => {
  t.mock.timers.enable({ apis: ['Date'], now: 1e12 });
  const { store, state } = await open(t);
  const reserve = (amount, counter = 'c') => state.counters.reserve({ counter, amount, limit: 10 });
  await reserve(4);
  t.mock.timers.tick(30 * MINUTE);
  const second = await reserve(6);
  await assert.rejects(reserve(4), { used: 10, retryAt: 1e12 + 60 * MINUTE });
  await assert.rejects(reserve(5), { retryAt: 1e12 + 90 * MINUTE });
  await assert.rejects(reserve(11), { retryAt: undefined });
  await reserve(10, 'other');
  await state.counters.settle(second, 2);
  await reserve(4);
  t.mock.timers.tick(60 * MINUTE);
  await reserve(10);
  assert.deepEqual(await store.database.query('SELECT amount FROM reservations'), [{ amount: 10 }]);
});

test('processes that create the store at once share one schema and one limit', async () => {
  assert.deepEqual(await race({ directory: newDirectory(), token: 'none' }), { redeemed: 0, reserved: 25 });
});

test('of several processes, one redeems a token', async (t) => {
  const { directory, state } = await open(t);
  const token = await state.tokens.issue(BINDING);
  assert.deepEqual(await race({ directory, token }), { redeemed: 1, reserved: 25 });
});
