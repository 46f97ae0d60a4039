import { compileScript, runScript } from '#dist/sieve/index.js';
import { REQUIRE } from './generated-scripts.js';

export const MAIL = [
  'Received: from a.example.org; by b.example.org; Wed, 2 Jul 2025 00:10:00 +0200',
  'Date: Tue, 1 Jul 2025 23:52:37 -0500 (CDT)',
  'From: "Lee, Ann" <Ann+lists+dev@Example.org>',
  'To: Team: bob@example.net, "c d"@example.net;',
  'Subject: [dev] =?utf-8?q?Caf=C3=A9?= order',
  ' 4711',
  'X-Score: 012.5',
  '',
  'Hello there',
  '',
].join('\r\n');

/** Runs commands, which begin on line 3, with every extension required. */
export function run(commands, { mail = MAIL, environment, ...message } = {}) {
  const source = Buffer.from(mail, 'latin1');
  return runScript(compileScript(REQUIRE + commands), { header: source, source, ...message }, environment);
}

/** True, false, or the reason why it cannot be told. */
export function truth(test, options) {
  const outcome = run(`if ${test} { discard; }`, options);
  return outcome.reason ?? outcome.actions[0].kind === 'discard';
}

/** What `text` expands to after `commands`, or the reason why that cannot be told. */
export function expand(commands, text, options) {
  const outcome = run(`${commands} fileinto "${text}";`, options);
  return outcome.reason ?? outcome.actions[0].folder;
}
