// Every Sieve rule that sends mail elsewhere: the first thing to look for in a mailbox that was broken into.
import { ManageSieveClient } from 'mail-mcp/managesieve';
import { inspectScript } from 'mail-mcp/sieve';
import { credential, server } from './connection.js';

const sieve = await ManageSieveClient.connect(server);
try {
  await sieve.login(credential);
  const rules = [];
  for (const { name, active } of await sieve.listScripts()) {
    for (const { line, command, addresses, literal } of inspectScript(await sieve.getScript(name)).sends) {
      rules.push({
        script: name,
        active,
        line,
        command,
        to: literal ? addresses.join(', ') : '(decided at delivery)',
      });
    }
  }
  if (rules.length > 0) console.table(rules);
  else console.log('No script sends mail.');
} finally {
  await sieve.logout();
}
