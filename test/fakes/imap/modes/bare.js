/** RFC 3501 and no extension. It answers ID all the same, so that one script can seed every mode. */
export const bare = {
  name: 'bare',
  product: 'IMAP',
  greeting: '* OK IMAP4rev1 server ready',
  capabilities: ['IMAP4rev1'],
  unadvertised: ['ID'],
  folders: {
    INBOX: { role: 'inbox' },
    Drafts: { role: 'drafts' },
    Sent: { role: 'sent' },
    Trash: { role: 'trash' },
    Archive: { role: 'archive' },
  },
  loginRefusal: 'NO Login failed',
  missingFolderCode: '',
};
