import assert from 'node:assert/strict';
import { test } from 'node:test';
import { ProgressBar } from '#dist/cli/progress.js';

function drawn(terminal) {
  const writes = [];
  const bar = new ProgressBar({ ...terminal, write: (text) => writes.push(text) });
  bar.show('INBOX', 0, 40);
  bar.show('請求書請求書\x1b[2J', 10, 40);
  bar.clear();
  return writes.map((text) => text.replace('\r\x1b[K', '|'));
}

test('the bar shows each new stage at once, within the width of its terminal', () => {
  assert.deepEqual(drawn({ isTTY: true, columns: 37 }), [
    '|[....................] 0/40 INBOX',
    '|[#####...............] 10/40 請求書…',
    '|',
  ]);
});

test('the bar stays out of a pipe', () => {
  assert.deepEqual(drawn({}), []);
});
