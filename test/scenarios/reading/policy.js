import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { it } from 'node:test';
import { mail } from '../../support/mail.js';
import { configFile, rows, subjects } from '../../support/reading.js';

export function policy(setUp) {
  /** A question in the inbox, and its answer in the folder Medical. */
  async function withPolicy(t, text) {
    const config = configFile(text);
    const question = mail({ subject: 'Visit', messageId: '<visit@example.org>' });
    const scene = await setUp(t, [question], { args: [config.flag] });
    await scene.box.createFolder('Medical');
    const headers = { 'In-Reply-To': '<visit@example.org>', References: '<visit@example.org>' };
    const uid = await scene.box.append('Medical', mail({ subject: 'Re: Visit', text: 'Diagnosis', headers }));
    return { ...scene, config, uid };
  }

  it('shows nothing of a blocked folder, by any tool or any spelling', async (t) => {
    const { mcp, wire, uid, uids } = await withPolicy(t, 'blocked_folders = ["medical"]');
    const answers = [
      await mcp.ok('list_folders'),
      await mcp.ok('search_messages', { folder: '*', subject: 'Visit' }),
      await mcp.ok('get_thread', { uid: uids[0] }),
      await mcp.fails('list_messages', { folder: 'Nope' }),
      await mcp.fails('list_messages', { folder: 'edic' }),
    ];
    for (const answer of answers) assert.doesNotMatch(answer, /Medical|Re: Visit|Diagnosis/);
    for (const folder of ['Medical', ' MEDICAL ', 'Medi\u200bcal']) {
      for (const tool of ['list_messages', 'search_messages'])
        assert.match(await mcp.fails(tool, { folder }), /^folder_blocked: /);
      for (const tool of ['get_message', 'get_attachment', 'get_thread'])
        assert.match(await mcp.fails(tool, { folder, uid }), /^folder_blocked: /);
    }
    assert.doesNotMatch(wire.commands.join('\n'), /EXAMINE "?Medical/);
  });

  it('shows only readable folders, even if INBOX is not one', async (t) => {
    const { mcp } = await withPolicy(t, 'readable_folders = ["Med.*"]');
    assert.deepEqual(rows(await mcp.ok('list_folders')), [['Medical', '-', '1', '1']]);
    for (const folder of [undefined, 'inbox', 'Входящие', 'trash', 'Nope'])
      assert.match(await mcp.fails('list_messages', { folder }), /^folder_blocked: /);
  });

  it('applies an edit of the policy on the next call', async (t) => {
    const { mcp, config } = await withPolicy(t, '# No rules yet');
    const input = { folder: 'Medical' };
    assert.deepEqual(subjects(await mcp.ok('list_messages', input)), ['Re: Visit']);
    config.write('blocked_folders = ["Medical"]');
    assert.match(await mcp.fails('list_messages', input), /^folder_blocked: /);
    config.write('protected_folders = ["Medical"]');
    assert.deepEqual(subjects(await mcp.ok('list_messages', input)), ['Re: Visit']);
  });

  it('shows no mail while the policy is broken, empty or gone', async (t) => {
    const rule = 'blocked_folders = ["Medical"]';
    const { mcp, wire, config } = await withPolicy(t, rule);
    const mistakes = [
      'blocked_folders = ["Medical"',
      'blocked_folder = ["Medical"]',
      'blocked_folders = ["*x"]',
      '',
    ];
    for (const spoil of [...mistakes.map((text) => () => config.write(text)), () => rmSync(config.path)]) {
      spoil();
      wire.reset();
      for (const tool of ['list_folders', 'list_messages', 'search_messages'])
        assert.match(await mcp.fails(tool), /configuration file has a mistake.*config\.toml/);
      assert.deepEqual(wire.commands, []);
      config.write(rule);
      assert.deepEqual(subjects(await mcp.ok('list_messages')), ['Visit']);
    }
  });
}
