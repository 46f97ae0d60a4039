// `--state` as a PostgreSQL URL. What needs a server is in test/interop/postgres-*.test.js.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { test } from 'node:test';
import { inspect } from 'node:util';
import { HOME, load, mistake, SECRET } from '../accounts/support.js';
import { localCertificate } from '../fakes/certificate.js';
import { openStore } from '../support/state.js';

const settingsOf = async (url) => (await load([`--state=${url}`])).settings;
const VERIFIED = { ca: undefined };

for (const [url, address] of [
  ['postgres://ann@db.example.org', { host: 'db.example.org', database: 'ann', tls: VERIFIED }],
  ['PostgreSQL://ann@localhost:6543/a%20b', { host: 'localhost', port: 6543, database: 'a b' }],
  ['postgres://ann@[::1]/mail', { host: '::1' }],
  ['postgres://ann@127.example.org/mail', { host: '127.example.org', tls: VERIFIED }],
  ['postgres://ann@db/mail?sslmode=disable', { host: 'db' }],
  ['postgres://ann@127.0.0.1/mail?sslmode=require', { host: '127.0.0.1', tls: VERIFIED }],
  ['postgres://ann@%2Frun%2Fpostgresql/mail', { host: '/run/postgresql' }],
  ['postgres://ann@localhost/mail?host=/run/postgresql', { host: '/run/postgresql' }],
]) {
  test(url, async () => {
    const usual = { port: 5432, user: 'ann', database: 'mail', tls: false };
    assert.deepEqual((await settingsOf(url)).state.address, { ...usual, ...address });
  });
}

test('sslrootcert asks for TLS even on loopback', async () => {
  const { caFile } = await localCertificate();
  const { state } = await settingsOf(`postgres://ann@localhost/mail?sslrootcert=${caFile}`);
  assert.match(state.address.tls.ca, /^-----BEGIN CERTIFICATE/);
});

test('the password does not show in the settings, and local files keep the default directory', async () => {
  const settings = await settingsOf(`postgres://ann:${SECRET}%2F@db/mail`);
  assert.equal(settings.state.revealPassword(), `${SECRET}/`);
  assert.equal(String(settings.state), 'postgres://ann@db:5432/mail');
  assert.ok(!(inspect(settings, { depth: 9, showHidden: true }) + JSON.stringify(settings)).includes(SECRET));
  assert.equal(settings.stateDirectory, join(HOME, '.local/state/mail-mcp'));
  assert.equal((await settingsOf('/srv/state')).stateDirectory, '/srv/state');
});

for (const [url, message] of [
  [`postgres:/ann:${SECRET}@db/mail`, /expected postgres:\/\/USER/],
  [`postgres://ann:${SECRET}/x@db/mail`, /percent-encoded/],
  [`postgres://ann:1@2/${SECRET}@db/mail`, /percent-encoded/],
  [`postgres://ann:1@2#${SECRET}@db/mail`, /percent-encoded/],
  [`postgres://ann:${SECRET}%@db/mail`, /percent-encoded/],
  [`postgres://ann@db/mail?password=${SECRET}`, /only these parameters/],
  [`postgres://ann:${SECRET}@db/mail?sslmode=prefer`, /verify-full, require or disable/],
  [`host=db user=ann password=${SECRET}`, /or a postgres:\/\/ URL/],
  [`jdbc:postgresql://db/mail?password=${SECRET}`, /or a postgres:\/\/ URL/],
]) {
  test(`${url} is refused without being quoted`, async () => {
    await assert.rejects(load([`--state=${url}`]), mistake(message));
  });
}

test('a server that hangs up is named, without the password', async (t) => {
  const listener = createServer((socket) => socket.resume().end());
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  t.after(() => listener.close());
  const where = `127.0.0.1:${listener.address().port}/mail`;
  await assert.rejects(openStore(`postgres://ann:${SECRET}@${where}`), {
    name: 'StoreError',
    message: `The state cannot be used: postgres://ann@${where}: cannot connect: Connection terminated unexpectedly`,
  });
});
