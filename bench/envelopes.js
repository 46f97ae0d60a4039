// Reads the flags, envelope and structure of all of INBOX through one library, and prints the CPU time of that alone.
const [name, port, user, password] = process.argv.slice(2);
const address = { host: 'localhost', port: Number(port) };

const LIBRARIES = {
  async 'mail-mcp'() {
    const { ImapClient, UidSet } = await import('../dist/protocol/imap/index.js');
    const client = await ImapClient.connect(address);
    await client.login({ user, password });
    const { uidNext } = await client.examine('INBOX');
    const all = UidSet.ofRanges([[1, uidNext - 1]]);
    return {
      client,
      messages: () => client.fetchEach(all, { flags: true, envelope: true, structure: true }),
    };
  },
  async imapflow() {
    const { ImapFlow } = await import('imapflow');
    const client = new ImapFlow({ ...address, secure: true, auth: { user, pass: password }, logger: false });
    await client.connect();
    await client.mailboxOpen('INBOX', { readOnly: true });
    const query = { uid: true, flags: true, envelope: true, bodyStructure: true };
    return { client, messages: () => client.fetch('1:*', query, { uid: true }) };
  },
};

const { client, messages } = await LIBRARIES[name]();
const before = process.cpuUsage();
let described = 0;
for await (const { envelope, structure, bodyStructure } of messages()) {
  if (envelope.subject && (structure ?? bodyStructure).type) described++;
}
const spent = process.cpuUsage(before);
await client.logout();
console.log(JSON.stringify({ described, cpu: (spent.user + spent.system) / 1000 }));
