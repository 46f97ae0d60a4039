import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compileScript, runScript } from '#dist/sieve/index.js';
import { generatePair, REQUIRE } from '../sieve/generated-scripts.js';
import { startPigeonhole } from '../sieve/pigeonhole.js';
import { seeded } from '../support/random.js';

const COUNT = Number(process.env.SIEVE_PAIRS ?? 300);
const ENVIRONMENT = { zoneMinutes: 0, folderExists: (name) => name === 'INBOX' };

const sortedLines = (lines) => [...new Set(lines)].toSorted((a, b) => (a < b ? -1 : 1));
const storeLine = (folder, flags, create) =>
  `store ${folder}${create ? ' +create' : ''} [${sortedLines(flags.map((flag) => flag.toLowerCase())).join(' ')}]`;

function ourActions({ actions, failure }) {
  if (failure) return ['error'];
  return actions.map(({ kind, folder = 'INBOX', flags, create, address, reason }) =>
    flags ? storeLine(folder, flags, create) : `${kind} ${address ?? reason ?? ''}`.trim(),
  );
}

function theirActions({ stdout, stderr }) {
  if (stderr.includes('resolved with successful implicit keep')) return ['error'];
  assert.match(stderr, /final result: success/);
  const actions = Array.from(stdout.matchAll(/^ \* (.*)\n((?: +\+ .*\n)*)/gm), ([, action, effects]) => {
    const folder = /^store message in folder: (.*)/.exec(action)?.[1];
    if (folder === undefined) return action.replace(/ message (?:to|with reason): <?(.*?)>?$/, ' $1');
    const flags = /add IMAP flags: (.*)/.exec(effects)?.[1].split(' ') ?? [];
    return storeLine(folder.replace(/^inbox$/i, 'INBOX'), flags, effects.includes('create mailbox'));
  });
  // Pigeonhole also lists a discard that another action makes void.
  const isKept = actions.some((action) => /^(?:store|reject)/.test(action));
  return actions.filter((action) => action !== 'discard' || !isKept);
}

test('the interpreter agrees with sieve-test on generated scripts and mail', (t) => {
  const pigeonhole = startPigeonhole();
  t.after(pigeonhole.stop);
  const counts = { agreed: 0, cannotTell: 0, runtimeErrors: 0, tests: 0, trueTests: 0 };
  const disagreements = [];
  for (let seed = 1; seed <= COUNT; seed++) {
    const { script, mail, tests } = generatePair(seeded(seed));
    const message = { header: mail.source, source: mail.source, envelope: mail.envelope };
    const run = (text) => runScript(compileScript(text), message, ENVIRONMENT);
    counts.tests += tests.length;
    counts.trueTests += tests.filter((one) => run(`${REQUIRE} if ${one} {}`).matched?.length === 1).length;

    const outcome = run(script);
    if (outcome.kind === 'cannot-tell') {
      counts.cannotTell++;
      continue;
    }
    if (outcome.failure) counts.runtimeErrors++;
    const ours = sortedLines(ourActions(outcome));
    const theirs = sortedLines(theirActions(pigeonhole.test(script, mail.source, mail.envelope)));
    if (ours.join('\n') === theirs.join('\n')) counts.agreed++;
    else disagreements.push({ seed, ours, theirs });
  }
  t.diagnostic(JSON.stringify(counts));
  assert.deepEqual(disagreements, []);
  assert.ok(counts.cannotTell < COUNT * 0.02, 'too many cannot be told');
  assert.ok(Math.abs(counts.trueTests / counts.tests - 0.5) < 0.1, 'the generated tests are lopsided');
});
