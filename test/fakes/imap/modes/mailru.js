export const mailru = {
  name: 'mailru',
  product: 'Mail.Ru',
  greeting: '* OK Welcome',
  capabilities: [
    'IMAP4rev1',
    'ID',
    'UIDPLUS',
    'UNSELECT',
    'MOVE',
    'SASL-IR',
    'AUTH=PLAIN',
    'AUTH=XOAUTH2',
    'SPECIAL-USE',
  ],
  folders: {
    INBOX: { role: 'inbox' },
    Спам: { role: 'junk' },
    Отправленные: { role: 'sent' },
    Черновики: { role: 'drafts' },
    Корзина: { role: 'trash' },
  },
  search: { text: 'NO [CANNOT] Unsupported search criterion: $KEY' },
  structure: {
    // 2500000 is written 2.5e+06. The threshold is low so that ordinary test mail crosses it.
    size: (bytes) => (bytes < 1000 ? String(bytes) : bytes.toExponential().replace(/\+(\d)$/, '+0$1')),
    nilCharset: true,
  },
};
