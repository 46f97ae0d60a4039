// What a warm call costs on a server that takes overlapping reads: round trips, bytes and characters, never time.
import assert from 'node:assert/strict';
import { after, before, describe, it } from 'node:test';
import { generateMail } from '../../bench/mailbox/messages.js';
import { mail } from '../support/mail.js';
import { createMailbox } from '../support/mailbox.js';
import { startMcp } from '../support/mcp.js';
import { rows, subjects } from '../support/reading.js';
import { startWireProxy } from '../support/wire-proxy.js';

const FLAGS = { S: '\\Seen', F: '\\Flagged' };

/** Appends generated mail, and gives each landmark's UIDs in INBOX. */
async function fill(box, count) {
  const messages = [...generateMail({ count, largeBytes: 1e6 })];
  const landmarks = {};
  if (!(await box.folders()).includes('Archive')) await box.createFolder('Archive');
  for (const folder of ['Sent', 'INBOX']) {
    const own = messages.filter((message) => message.folder === folder);
    const items = own.map((message) => ({ ...message, flags: message.flags.map((flag) => FLAGS[flag]) }));
    for (const [index, uid] of (await box.appendMany(folder, items)).entries()) {
      if (folder === 'INBOX') (landmarks[own[index].landmark] ??= []).push(uid);
    }
  }
  return landmarks;
}

export function costScenarios(name, startServer) {
  describe(`costs on ${name}`, () => {
    let server;
    let shared;
    before(async () => {
      server = await startServer();
      shared = await mailboxOf(100);
    });
    after(async () => {
      await shared.box.close();
      await server.stop();
    });

    async function mailboxOf(count) {
      const box = await createMailbox(server);
      return { box, landmarks: await fill(box, count) };
    }

    /** The product with INBOX open. `cost` makes a call and says what it took. */
    async function warmed(t, { box, landmarks } = shared) {
      const wire = await startWireProxy(server);
      const mcp = await startMcp(t, { server: wire, box });
      t.after(() => Promise.all([wire.stop(), box === shared.box || box.close()]));
      await mcp.ok('list_messages', { limit: 1 });
      const cost = async (tool, input) => {
        wire.reset();
        const text = await mcp.ok(tool, input);
        return { text, roundTrips: wire.roundTrips, bytes: wire.bytesFromServer, commands: wire.commands };
      };
      const within = async (roundTrips, tool, input) => {
        const spent = await cost(tool, input);
        assert.ok(spent.roundTrips <= roundTrips, [spent.roundTrips, ...spent.commands].join('\n'));
        return spent;
      };
      return { box, landmarks, cost, within };
    }

    it('lists the newest 50 in one round trip and 7,000 characters, and fetches no envelope twice', async (t) => {
      const { within } = await warmed(t);
      const first = await within(1, 'list_messages');
      assert.equal(rows(first.text).length, 50);
      assert.ok(first.text.length <= 7_000, `${first.text.length} characters`);
      const again = await within(1, 'list_messages');
      assert.deepEqual(rows(again.text), rows(first.text));
      assert.ok(again.bytes < 3_000, `${again.bytes} bytes`);
      await within(1, 'list_messages', { offset: 50 });
    });

    it('reads a single-part message in one round trip, and its text only once', async (t) => {
      const { landmarks, within } = await warmed(t);
      const [uid] = landmarks.plain;
      await within(1, 'get_message', { uid });
      assert.doesNotMatch((await within(1, 'get_message', { uid })).commands.join(), /BODY/);
    });

    it('reads any listed message in one round trip, and leaves its attachments', async (t) => {
      const { cost, within } = await warmed(t);
      for (const [uid] of rows((await cost('list_messages')).text)) {
        const { bytes } = await within(1, 'get_message', { uid });
        assert.ok(bytes < 40_000, `${bytes} bytes`);
      }
    });

    it('reads any other message in two', async (t) => {
      const { landmarks, within } = await warmed(t);
      for (const kind of ['newsletter', 'document', 'large']) {
        await within(2, 'get_message', { uid: landmarks[kind][0] });
      }
    });

    it('lists and reads another folder in one round trip once it is open, and switches in one more', async (t) => {
      const { cost, within } = await warmed(t);
      const [[uid]] = rows((await cost('list_messages', { folder: 'Sent' })).text);
      await within(1, 'list_messages', { folder: 'Sent' });
      await within(1, 'get_message', { folder: 'Sent', uid });
      await within(2, 'list_messages');
      await within(2, 'list_messages', { folder: 'Sent' });
    });

    it('lists folders with counts in one round trip, asks for no sizes, and keeps INBOX warm', async (t) => {
      const { within } = await warmed(t);
      const { text, commands } = await within(1, 'list_folders');
      assert.match(text, /INBOX \| inbox \| 100 \|/);
      assert.doesNotMatch(commands.join(), /SIZE/);
      await within(1, 'list_messages');
    });

    it('gathers a thread of 12 in four round trips a folder, from either end', async (t) => {
      for (const end of [0, -1]) {
        const { landmarks, within } = await warmed(t);
        const { text } = await within(3 * 4, 'get_thread', { uid: landmarks.thread.at(end) });
        assert.match(text, /\b12 messages/);
      }
    });

    it('moves in two round trips, and pays one more for a changed order and none for a flag', async (t) => {
      const { box, landmarks, within } = await warmed(t, await mailboxOf(100));
      await within(2, 'move_message', { uid: landmarks.plain[0], to_folder: 'Archive' });
      await within(2, 'list_messages');
      await within(2, 'delete_message', { uid: landmarks.document[0] });
      await within(2, 'list_messages');
      const uid = await box.append('INBOX', mail({ subject: 'Just now' }));
      assert.equal(subjects((await within(2, 'list_messages')).text)[0], 'Just now');
      await box.setFlags('INBOX', uid, ['\\Flagged']);
      assert.match(rows((await within(1, 'list_messages')).text)[0].join(), /flagged/);
    });

    it('lists and reads a mailbox ten times the size at the same cost', async (t) => {
      const costs = [];
      for (const mailbox of [shared, await mailboxOf(1_000)]) {
        const { landmarks, within } = await warmed(t, mailbox);
        const cold = await within(1, 'list_messages');
        const warm = await within(1, 'list_messages');
        const read = await within(1, 'get_message', { uid: landmarks.plain[0] });
        costs.push([cold.bytes, warm.bytes, read.bytes]);
      }
      const [small, large] = costs;
      assert.ok(
        large.every((bytes, index) => bytes < small[index] * 1.2 + 2_000),
        JSON.stringify(costs),
      );
    });
  });
}
