export const qq = {
  name: 'qq',
  product: 'QQMail IMAP4Server',
  greeting: '* OK [CAPABILITY $CAPABILITIES] QQMail IMAP4Server ready',
  capabilities: ['IMAP4', 'IMAP4rev1', 'ID', 'AUTH=PLAIN', 'NAMESPACE', 'CHILDREN', 'MOVE', 'UIDPLUS'],
  folders: {
    INBOX: { role: 'inbox' },
    'Sent Messages': { role: 'sent' },
    Drafts: { role: 'drafts' },
    'Deleted Messages': { role: 'trash' },
    Junk: { role: 'junk' },
  },
  advertisesRoles: false,
  ascendingSetsOnly: true,
  search: { text: 'everything', charsetRefusal: 'BAD Search parameters error' },
};
