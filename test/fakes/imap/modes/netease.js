/** 163.com and 126.com. */
export const netease = {
  name: 'netease',
  product: 'Coremail Imap',
  greeting: '* OK Coremail System IMap Server Ready(163com)',
  capabilities: ['IMAP4rev1', 'ID', 'LITERAL+', 'UIDPLUS', 'SASL-IR', 'AUTH=PLAIN'],
  folders: {
    INBOX: { role: 'inbox' },
    草稿箱: { role: 'drafts' },
    已发送: { role: 'sent' },
    已删除: { role: 'trash' },
    垃圾邮件: { role: 'junk' },
  },
  loginRefusal: 'NO LOGIN Login error or password error',
  requiresId: true,
  advertisesRoles: false,
  search: { text: 'nothing' },
};
