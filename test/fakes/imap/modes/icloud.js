export const icloud = {
  name: 'icloud',
  product: 'iCloud',
  greeting: '* OK [CAPABILITY $CAPABILITIES] iCloud ready',
  capabilities: ['IMAP4rev1', 'SASL-IR', 'AUTH=PLAIN', 'ID', 'UIDPLUS', 'NAMESPACE', 'QUOTA', 'UNSELECT'],
  folders: {
    INBOX: { role: 'inbox' },
    Archive: { role: 'archive' },
    'Deleted Messages': { role: 'trash' },
    Drafts: { role: 'drafts' },
    Junk: { role: 'junk' },
    'Sent Messages': { role: 'sent' },
  },
  shortListBeforeLogin: true,
  advertisesRoles: false,
  search: { silentWhenEmpty: true },
};
