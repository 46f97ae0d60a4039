import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readDeliveryStatus } from '#dist/documents/delivery-status.js';
import { seeded } from '../support/random.js';

const REPORT = `Reporting-MTA: dns; mail.example.org

Original-Recipient: rfc822;sales@example.net
Final-Recipient: rfc822; <ada@example.net>
Action: Failed
Status: 5.1.1 (unknown user)
Remote-MTA: dns; mx.example.net
Diagnostic-Code: smtp; 550-5.1.1 No such user;
    550 5.1.1 check the address

Final-Recipient: utf-8; \\x{436}\\x{1F600}@example.com
Action: delayed
Status: 4.4.1
Will-Retry-Until: Tue, 3 Mar 2026 10:00:00 +0000
`;

const RECIPIENTS = [
  {
    address: 'ada@example.net',
    originalAddress: 'sales@example.net',
    action: 'failed',
    status: '5.1.1',
    diagnostic: '550-5.1.1 No such user; 550 5.1.1 check the address',
    remoteServer: 'mx.example.net',
    retryUntil: undefined,
  },
  {
    address: 'ж😀@example.com',
    originalAddress: undefined,
    action: 'delayed',
    status: '4.4.1',
    diagnostic: undefined,
    remoteServer: undefined,
    retryUntil: 'Tue, 3 Mar 2026 10:00:00 +0000',
  },
];

for (const [name, text] of Object.entries({
  'as the standard has it': REPORT,
  'with CRLF and a byte order mark': `\ufeff${REPORT.replaceAll('\n', '\r\n')}`,
  'with no blank lines': REPORT.replaceAll('\n\n', '\n'),
  'with names in upper case': REPORT.replace(/^[\w-]+:/gm, (field) => field.toUpperCase()),
  'with a reply that is not indented': REPORT.replace('    550', '550'),
})) {
  test(`a report ${name}`, () => assert.deepEqual(readDeliveryStatus(text), RECIPIENTS));
}

test('text that is no report names nobody', () => assert.deepEqual(readDeliveryStatus('Hello: there\n'), []));

test('a damaged report gives only entries that have an address', () => {
  const random = seeded(5);
  for (let round = 0; round < 500; round++) {
    const [start, end] = [random.int(0, REPORT.length), random.int(0, REPORT.length)];
    const damaged =
      REPORT.slice(0, start) + random.text(['\n', ';', ':', '\\x{110000}', '<>'], 0, 3) + REPORT.slice(end);
    for (const { address } of readDeliveryStatus(damaged)) assert.ok(address.length > 0, damaged);
  }
});
