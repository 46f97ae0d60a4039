import assert from 'node:assert/strict';
import { test } from 'node:test';
import { recipientPolicyOf, splitRecipients } from '#dist/accounts/recipient-policy.js';
import { mistake } from './support.js';

const policy = (list) => recipientPolicyOf(splitRecipients(list));

for (const [list, allowed, refused] of [
  ['', [], ['ann@example.org', '']],
  ['*', ['anyone@example.net'], []],
  [
    'Kim@Example.org',
    ['kim@example.org', 'KIM@EXAMPLE.ORG'],
    ['kim+x@example.org', 'akim@example.org', '\u212Aim@example.org'],
  ],
  [
    '@example.org',
    ['ann@example.org', 'b+c@Example.Org'],
    [
      'ann@sub.example.org',
      'ann@badexample.org',
      'ann@example.org.example.net',
      'ann@ex\u0430mple.org',
      'ann@\uFF45xample.org',
      'ann@%65xample.org',
      'ann@example.org/x',
      'ann@example.org\n',
      'example.org',
      '@example.org',
      'ann%example.net@example.org',
      'example.net!ann@example.org',
      '"ann@example.net"@example.org',
      'a@example.net,b@example.org',
    ],
  ],
  [
    '@bücher.example',
    ['a@xn--bcher-kva.example', 'a@Bücher.example', 'a@bu\u0308cher.example'],
    ['a@bucher.example'],
  ],
  ['a@xn--bcher-kva.example', ['a@bücher.example'], ['b@bücher.example']],
  ['/.+@bücher\\.example/', ['a@xn--bcher-kva.example'], ['a%example.net@bücher.example']],
  ['/a@x\\.example|b@y\\.example/', ['A@x.example', 'b@y.example'], ['a@x.example.net', 'ab@y.example']],
  ['/a{1,2}@example\\.org/, b@example.net', ['aa@example.org', 'b@example.net'], ['aaa@example.org']],
]) {
  test(`the list "${String(list)}"`, () => {
    assert.deepEqual(
      [allowed, refused].flat().filter((address) => policy(list).allows(address)),
      allowed,
    );
  });
}

test('describes itself', () => {
  const { entries, isEmpty, allowsAnyone } = policy(' a@example.org ,, /x{1,2}\\/,y/ , /z/,*');
  assert.deepEqual(entries, ['a@example.org', '/x{1,2}\\/,y/', '/z/', '*']);
  assert.deepEqual([isEmpty, allowsAnyone], [false, true]);
  assert.deepEqual([policy(' , ').isEmpty, policy('/.*/').allowsAnyone], [true, false]);
});

test('refuses an entry that would not mean what it seems to', () => {
  for (const entry of [
    'example.org',
    '*@example.org',
    '@*.example.org',
    '@',
    'Ann <a@example.org>',
    'a@example.org b@example.org',
    'a@example.org;b@example.org',
    '/(/',
    '/a)|(b/',
    '/open',
    '//',
  ]) {
    assert.throws(() => policy(`ok@example.org,${entry}`), mistake(/^entry 2: /), entry);
  }
});
