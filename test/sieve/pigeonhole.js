// Pigeonhole's compiler and test tool, run on files in a scratch directory. Neither executes any action.
import { spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export function startPigeonhole() {
  const directory = mkdtempSync(join(tmpdir(), 'pigeonhole-'));
  const path = (name) => join(directory, name);
  chmodSync(directory, 0o777);
  mkdirSync(path('personal'));
  writeFileSync(path('personal/other.sieve'), '');
  // As root the tools insist on becoming another user.
  const user = process.getuid() === 0 ? 'mail_uid = nobody\nmail_gid = nogroup\nfirst_valid_uid = 1' : '';
  writeFileSync(
    path('dovecot.conf'),
    `${user}
ssl = no
base_dir = ${path('run')}
stats_writer_socket_path =
postmaster_address = postmaster@example.org
mail_location = maildir:${path('mail')}
plugin {
  sieve = file:${path('personal')}
  sieve_plugins = sieve_extprograms
  sieve_extensions = +vnd.dovecot.pipe +vnd.dovecot.filter +vnd.dovecot.execute +vnd.dovecot.report
  sieve_max_redirects = 32
}
`,
  );
  const run = (tool, script, options, last) => {
    writeFileSync(path('script.sieve'), script);
    const all = ['-c', path('dovecot.conf'), ...options, path('script.sieve'), last];
    const env = { PATH: process.env.PATH, HOME: directory, USER: 'tester', TZ: 'UTC' };
    const result = spawnSync(tool, all, { encoding: 'utf8', env, timeout: 60_000 });
    if (result.error) throw result.error;
    return result;
  };
  return {
    /** The main program's listing, or undefined if the script does not compile. */
    dump(script) {
      const { status, stdout } = run('sievec', script, ['-d'], '-');
      return status === 0
        ? stdout.slice(stdout.indexOf('* Main program')).split(/^\* Included/m)[0]
        : undefined;
    },
    test(script, message, { from, to }) {
      writeFileSync(path('message.eml'), message);
      return run('sieve-test', script, ['-C', '-f', from || '<>', '-a', to, '-r', to], path('message.eml'));
    },
    stop: () => rmSync(directory, { recursive: true, force: true }),
  };
}
