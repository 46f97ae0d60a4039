import { after } from 'node:test';
import { startFakeImap } from '../fakes/imap/index.js';
import { startFakeSmtp } from '../fakes/smtp/server.js';
import { sendingScenarios } from '../scenarios/sending.js';

const server = await startFakeImap();
const smtp = await startFakeSmtp({
  onMessage: ({ to, raw }) => to.forEach((address) => server.user(address).append('INBOX', raw)),
});
void smtp.fault({ at: 'RCPT', match: /\.invalid>/, times: Infinity, reply: '554 5.7.1 Relay access denied' });
after(() => Promise.all([smtp.stop(), server.stop()]));

sendingScenarios(() => ({ server, smtp }));
