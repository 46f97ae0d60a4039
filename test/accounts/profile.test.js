import assert from 'node:assert/strict';
import { test } from 'node:test';
import { PRESETS } from '#dist/accounts/presets.js';
import { parseProfile } from '#dist/accounts/profile.js';
import { seeded } from '../support/random.js';
import { mistake, SECRET } from './support.js';

function services(text) {
  const { imap, smtp, sieve } = parseProfile(text);
  return [imap, smtp, sieve].map((at) => (at ? `${at.host} ${at.port} ${at.tls}` : '-')).join(', ');
}

for (const [text, expected] of [
  ['c:imap=h', 'h 993 tls, -, -'],
  ['c:h', 'h 993 tls, h 465 tls, h 4190 starttls'],
  ['c:h,tls=tls', 'h 993 tls, h 465 tls, h 4190 starttls'],
  ['c:h,tls=starttls', 'h 143 starttls, h 587 starttls, h 4190 starttls'],
  ['c:h,tls=none', 'h 143 none, h 587 none, h 4190 none'],
  ['c:h,smtp_tls=starttls,sieve_tls=tls', 'h 993 tls, h 587 starttls, h 4190 tls'],
  ['c:imap=a:143,smtp=b:587,sieve=c:2000', 'a 143 starttls, b 587 starttls, c 2000 starttls'],
  ['c:imap=a:993,smtp=b:465,tls=starttls', 'a 993 starttls, b 465 starttls, -'],
  ['c:imap=a:143,tls=tls', 'a 143 tls, -, -'],
  ['c:imap=[::1]:1993,smtp=[2001:DB8::1]', '::1 1993 tls, 2001:db8::1 465 tls, -'],
  ['c:[::1]', '::1 993 tls, ::1 465 tls, ::1 4190 starttls'],
  [' C : IMAP = Mail.Example.ORG:993 , TLS = StartTLS , ', 'mail.example.org 993 starttls, -, -'],
  ['c:imap=bücher.example', 'xn--bcher-kva.example 993 tls, -, -'],
  ['Gmail', 'imap.gmail.com 993 tls, smtp.gmail.com 465 tls, -'],
  ['c:imap.gmail.com', 'imap.gmail.com 993 tls, smtp.gmail.com 465 tls, -'],
  ['icloud', 'imap.mail.me.com 993 tls, smtp.mail.me.com 587 starttls, -'],
  ['outlook', 'outlook.office365.com 993 tls, smtp.office365.com 587 starttls, -'],
  ['mailbox.org', 'imap.mailbox.org 993 tls, smtp.mailbox.org 465 tls, imap.mailbox.org 4190 starttls'],
  ['p:proton,imap=127.0.0.1:1144', '127.0.0.1 1144 starttls, 127.0.0.1 1025 starttls, -'],
]) {
  test(`reads ${text}`, () => assert.equal(services(text), expected));
}

for (const [text, message] of [
  [SECRET, /or a preset \(gmail, /],
  ['constructor', /or a preset/],
  ['c:', /IMAP server is required/],
  ['c:smtp=h', /IMAP server is required/],
  ['imap=h:993', /start with a name/],
  ['mail.example.org:993', /to give a port/],
  ['c:h:993', /to give a port/],
  ['c:imap=a,IMAP=b', /imap is given twice/],
  [`c:imap=h,password=${SECRET}`, /unknown key password/],
  [`c:imap=h,${SECRET}=`, /unknown key \(not shown\)/],
  ['c:imap=h,starttls', /KEY=VALUE/],
  ['c:imap=h,tls=ssl', /tls: expected tls, starttls or none/],
  ['c:imap=', /imap: expected a host/],
  ['c:imap=993', /imap: expected a host/],
  ['c:imap=[h]', /imap: expected a host/],
  ['c:imap=::1', /brackets/],
  [`c:imap=imaps://ann:${SECRET}@h`, /not a URL/],
  ['c:imap=h,domain=a b', /domain: expected a domain/],
  ...['0', '65536', '', '1e3', '-1', SECRET].map((port) => [`c:imap=h:${port}`, /port must be/]),
]) {
  test(`refuses ${text}`, () => assert.throws(() => parseProfile(text), mistake(message)));
}

test('knows the provider of a preset, and of its host', () => {
  for (const [name, { provider }] of PRESETS) assert.equal(parseProfile(name).provider, provider);
  assert.equal(parseProfile('c:imap=IMAP.aol.com:993').provider, 'yahoo');
  assert.equal(parseProfile('c:imap=127.0.0.1:1143').provider, undefined);
});

test('any text gives an encrypted profile with valid ports, or a clear refusal', () => {
  const random = seeded(1);
  const pieces = [
    'imap=',
    'smtp=',
    'h',
    'h',
    '.',
    ':',
    '993',
    ',',
    '[::1]',
    '[',
    'tls=',
    'starttls',
    ' ',
    'é',
    '%',
  ];
  let accepted = 0;
  for (let round = 0; round < 3000; round++) {
    let profile;
    try {
      profile = parseProfile(`c:${random.text(pieces, 0, 6)}`);
    } catch (error) {
      assert.equal(error.name, 'ConfigurationError');
      continue;
    }
    accepted++;
    assert.match(profile.imap.host, /^[\w.:-]+$/);
    assert.ok(profile.imap.port > 0 && profile.imap.port < 65536 && profile.imap.tls !== 'none');
  }
  assert.ok(accepted > 100);
});
