import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inspectScript } from '#dist/sieve/index.js';
import { damage, disguisedScript, sorted } from '../sieve/disguised-scripts.js';
import { startPigeonhole } from '../sieve/pigeonhole.js';
import { seeded } from '../support/random.js';

const COUNT = Number(process.env.SIEVE_SCRIPTS ?? 200);
const OPERATION =
  /^[\da-f]{8}: +(?:\d+: )?(REDIRECT|VACATION|NOTIFY|REPORT|INCLUDE|PIPE|EXECUTE|FILTER|DISCARD|REJECT)\b/gm;

/** Those of `names` that `others` has, as often as it has them. */
function shared(names, others) {
  const left = [...others];
  return names.filter((name) => left.includes(name) && left.splice(left.indexOf(name), 1));
}

test('the guard finds the commands and recipients that Pigeonhole compiles', (t) => {
  const pigeonhole = startPigeonhole();
  t.after(pigeonhole.stop);
  const counts = { compiled: 0, damaged: 0, strayCharacter: 0, readTwoWays: 0 };
  for (let seed = 1; seed <= COUNT; seed++) {
    const random = seeded(seed);
    const { text } = disguisedScript(random);
    for (const script of [text, damage(random, text)]) {
      const dump = pigeonhole.dump(script);
      if (script === text) assert.ok(dump, `seed ${seed} does not compile:\n${script}`);
      if (dump === undefined) continue;
      if (/\0|\r(?!\n)/.test(script)) {
        assert.throws(() => inspectScript(script), { name: 'SieveSyntaxError' });
        counts.strayCharacter++;
        continue;
      }
      const { sends, drops } = inspectScript(script);
      const compiled = Array.from(dump.matchAll(OPERATION), ([, name]) => name.toLowerCase());
      const found = [...sends, ...drops].map(({ command }) => command);
      // Cyrus ends such a comment elsewhere, and the guard adds the commands of that reading to Pigeonhole's.
      const compared = script.includes('**/') ? shared(found, compiled) : found;
      if (compared.length < found.length) counts.readTwoWays++;
      assert.deepEqual(sorted(compared), sorted(compiled), `seed ${seed}:\n${script}`);
      if (script === text) {
        const targets = dump.matchAll(
          /^[\da-f]{8}: +(?:\d+: +)?(?:address|method): STR\[\d+\] "(?:mailto:)?(.*)"$/gm,
        );
        assert.deepEqual(
          sends.flatMap(({ addresses }) => addresses),
          Array.from(targets, ([, address]) => address),
        );
      }
      counts[script === text ? 'compiled' : 'damaged']++;
    }
  }
  assert.ok(counts.damaged > COUNT / 10, 'too few damaged scripts still compile');
  t.diagnostic(JSON.stringify(counts));
});
