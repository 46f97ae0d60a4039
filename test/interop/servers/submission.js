import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createDirectory, requireProgram, reservePorts, startDaemon, UNPACKED } from './daemon.js';

const LIBRARIES = join(UNPACKED, 'postfix/usr/lib/postfix');
const PROGRAMS = join(LIBRARIES, 'sbin');
const QUEUES = 'active bounce corrupt defer deferred flush hold incoming private public saved trace'.split(
  ' ',
);

/**
 * A throw-away Postfix on loopback: `smtps` is TLS from the first byte and `submission` needs STARTTLS.
 * `dovecot` checks its logins and receives mail for example.org, example.com and example.net, shortly after
 * the 250. Any other recipient is refused: Postfix has no SMTP client here, and makes no DNS look-ups.
 * `config` is added to main.cf.
 */
export async function startSubmission(dovecot, { config = '' } = {}) {
  const master = join(PROGRAMS, 'master');
  requireProgram('Postfix', master);
  const { directory, caFile } = await createDirectory('postfix');
  const ports = await reservePorts('smtps', 'submission');
  const path = (name) => join(directory, name);
  const owned = [path('data'), ...QUEUES.map((name) => path(`queue/${name}`))];
  for (const name of [...owned, path('queue/pid')]) mkdirSync(name, { recursive: true });
  execFileSync('chown', ['mail', ...owned]);
  writeFileSync(path('main.cf'), `${settings(directory, dovecot)}\n${config}\n`);
  writeFileSync(path('master.cf'), services(ports));
  // Postfix waits for a settings file that is under a second old to stop changing.
  execFileSync('touch', ['-d', '1 minute ago', path('main.cf')]);

  const command = [master, '-c', directory, '-d'];
  const env = { LD_LIBRARY_PATH: LIBRARIES };
  const stop = await startDaemon({ name: 'Postfix', command, directory, ports, env });
  return { name: 'Postfix', host: 'localhost', ports, caFile, directory, stop };
}

const settings = (directory, dovecot) => `
compatibility_level = 3.6
daemon_directory = ${PROGRAMS}
shlib_directory = ${LIBRARIES}
meta_directory = ${directory}
queue_directory = ${directory}/queue
data_directory = ${directory}/data
import_environment = MAIL_CONFIG LD_LIBRARY_PATH LANG=C
maillog_file_prefixes = ${directory}
maillog_file = ${directory}/postfix.log
# Accounts that every Debian system has stand in for Postfix's own.
mail_owner = mail
setgid_group = news
myhostname = mail.example.org
mydestination =
inet_interfaces = 127.0.0.1
inet_protocols = ipv4
alias_maps =
smtpd_peername_lookup = no
smtp_dns_support_level = disabled
lmtp_dns_support_level = disabled
virtual_mailbox_domains = example.org example.com example.net
virtual_transport = lmtp:inet:[127.0.0.1]:${dovecot.ports.lmtp}
default_transport = error:nothing leaves this machine
relay_transport = $default_transport
smtpd_relay_restrictions = reject_unauth_destination
smtpd_client_restrictions = permit_sasl_authenticated, reject
smtpd_tls_security_level = encrypt
smtpd_tls_chain_files = ${directory}/key.pem ${directory}/cert.pem
smtpd_sasl_auth_enable = yes
smtpd_sasl_type = dovecot
smtpd_sasl_path = ${dovecot.directory}/run/auth-submission
smtpd_error_sleep_time = 0
in_flow_delay = 0
message_size_limit = 52428800
virtual_mailbox_limit = 0
mailbox_size_limit = 0`;

const services = (ports) => `
127.0.0.1:${ports.smtps} inet n - n - - smtpd -o smtpd_tls_wrappermode=yes
127.0.0.1:${ports.submission} inet n - n - - smtpd
cleanup unix n - n - 0 cleanup
qmgr unix n - n 300 1 qmgr
tlsmgr unix - - n 1000? 1 tlsmgr
rewrite unix - - n - - trivial-rewrite
bounce unix - - n - 0 bounce
defer unix - - n - 0 bounce
trace unix - - n - 0 bounce
proxymap unix - - n - - proxymap
error unix - - n - - error
retry unix - - n - - error
lmtp unix - - n - - lmtp
anvil unix - - n - 1 anvil
scache unix - - n - 1 scache
postlog unix-dgram n - n - 1 postlogd
`;
