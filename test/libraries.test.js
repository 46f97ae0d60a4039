import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { test } from 'node:test';

const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));
const manifest = readJson('package.json');

// Every name here is a promise to scripts that people have written: add to these lists, never take away.
const SURFACE = {
  imap: `CommandError ConnectionError ImapClient LimitError LoginError OutcomeUnknownError
    ProtocolError UidSet UnsupportedError`,
  managesieve: `CommandError ConnectionError LimitError LoginError ManageSieveClient OutcomeUnknownError
    ProtocolError ScriptNameError`,
  smtp: `CommandError ConnectionError LimitError LoginError OutcomeUnknownError ProtocolError
    RecipientsRefusedError SmtpClient UnsendableError`,
  mime: `ComposeError canonicalAddress composeMessage createMessageId createTransferDecoder
    decodeHeaderText decodePartText decodeText decodeTransfer findPart htmlToText
    isBrokenStructure isEmbedded parseAddresses parseHeaders parseMessage parseRecipients
    selectParts withoutHeaders`,
  sieve: `SieveSyntaxError compileScript envelopeFromHeaders inspectScript refusedCommands runScript`,
};

/** Every file and package that loading `file` can reach. */
function reachable(file, found = new Set()) {
  found.add(file);
  for (const [, specifier] of readFileSync(file, 'utf8').matchAll(/(?:from |import\()'([^']+)'/g)) {
    if (!specifier.startsWith('.')) found.add(specifier);
    else if (!found.has(resolve(dirname(file), specifier)))
      reachable(resolve(dirname(file), specifier), found);
  }
  return found;
}

for (const [name, exported] of Object.entries(SURFACE)) {
  test(`mail-mcp/${name} exports what is promised, and loads no MCP code`, async () => {
    assert.deepEqual(Object.keys(await import(`mail-mcp/${name}`)), exported.split(/\s+/));
    const reached = [...reachable(resolve(manifest.exports[`./${name}`].default))];
    assert.ok(reached.length > 5);
    assert.deepEqual(
      reached.filter((each) => /^@modelcontextprotocol|^zod|dist.(mcp|cli|http|mailbox)\b/.test(each)),
      [],
    );
  });
}

test('nothing else can be imported', async () => {
  await assert.rejects(import('mail-mcp/dist/mcp/toolbox.js'), { code: 'ERR_PACKAGE_PATH_NOT_EXPORTED' });
});

test('server.json agrees with package.json', () => {
  const { name, version, description } = readJson('server.json');
  assert.deepEqual([name, version, description], [manifest.mcpName, manifest.version, manifest.description]);
  assert.ok(description.length <= 100);
});
