import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { changingScenarios, cutScenarios } from '../scenarios/changing.js';
import { draftScenarios } from '../scenarios/drafts.js';
import { startChanging } from '../support/changing.js';
import { startCyrus } from './servers/cyrus.js';
import { startDovecot } from './servers/dovecot.js';

for (const [name, start, cuts] of [
  ['Dovecot', () => startDovecot(), 'withMove'],
  ['Dovecot without MOVE', () => startDovecot({ without: ['MOVE'] }), 'withoutMove'],
  ['Cyrus', () => startCyrus(), 'withMove'],
  ['Cyrus without MOVE', () => startCyrus({ config: 'suppress_capabilities: MOVE' }), 'withoutMove'],
]) {
  describe(name, () => {
    let server;
    before(async () => (server = await start()));
    after(() => server.stop());

    changingScenarios(() => server);
    draftScenarios(() => server);
    cutScenarios(() => server, cuts);
  });
}

for (const { name, without, expected, copies } of [
  { name: 'refuses MOVE', without: [], expected: /refused the UID MOVE.*NOPERM/, copies: [] },
  {
    name: 'ignores UID EXPUNGE',
    without: ['MOVE'],
    expected: /unfinished.*flagged as deleted/,
    copies: ['one'],
  },
]) {
  test(`without the right to expunge, Dovecot ${name}, and that is no success`, async (t) => {
    const config = 'mail_plugins = acl\nplugin {\n  acl = vfile:%h/../../acl\n}';
    const server = await startDovecot({ without, config });
    writeFileSync(join(server.directory, 'acl'), 'Archive owner lrwsti\n');
    const { fails, add, subjects, trash } = await startChanging(t, server);
    t.after(() => server.stop());
    const uid = await add('one', { folder: 'Archive' });
    assert.match(await fails('delete_message', { folder: 'Archive', uid }), expected);
    assert.deepEqual([await subjects('Archive'), await subjects(trash)], [['one'], copies]);
  });
}
