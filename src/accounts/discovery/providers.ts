// Which preset an address belongs to.

/** The providers' own domains. Each is spelt out: a like name elsewhere may be a stranger's. */
const DOMAINS: Readonly<Record<string, string>> = {
  gmail: 'gmail.com googlemail.com',
  hotmail:
    'outlook.com hotmail.com live.com msn.com hotmail.co.uk hotmail.de hotmail.fr outlook.de live.co.uk',
  icloud: 'icloud.com me.com mac.com',
  yandex: 'yandex.ru yandex.com yandex.by yandex.kz ya.ru',
  mailru: 'mail.ru inbox.ru list.ru bk.ru internet.ru',
  yahoo: 'yahoo.com ymail.com rocketmail.com yahoo.co.uk yahoo.de yahoo.fr',
  aol: 'aol.com aim.com',
  fastmail: 'fastmail.com fastmail.fm',
  zoho: 'zoho.com zohomail.com',
  'zoho.eu': 'zohomail.eu',
  gmx: 'gmx.net gmx.de gmx.at gmx.ch',
  'gmx.com': 'gmx.com gmx.us gmx.co.uk gmx.fr',
  'mailbox.org': 'mailbox.org',
  proton: 'proton.me protonmail.com protonmail.ch pm.me',
  qq: 'qq.com foxmail.com',
  '163': '163.com',
  '126': '126.com',
};

/** The domains of the hosts that receive mail for a provider's customers. The first that fits wins. */
const EXCHANGERS: readonly (readonly [string, string])[] = [
  ['google.com', 'gmail'],
  ['googlemail.com', 'gmail'],
  ['olc.protection.outlook.com', 'hotmail'],
  ['protection.outlook.com', 'outlook'],
  ['mx.microsoft', 'outlook'],
  ['icloud.com', 'icloud'],
  ['yandex.net', 'yandex'],
  ['yandex.ru', 'yandex'],
  ['mail.ru', 'mailru'],
  ['messagingengine.com', 'fastmail'],
  ['zoho.com', 'zoho'],
  ['zoho.eu', 'zoho.eu'],
  ['mailbox.org', 'mailbox.org'],
  ['protonmail.ch', 'proton'],
];

export function presetOfDomain(domain: string): string | undefined {
  return Object.keys(DOMAINS).find((preset) => DOMAINS[preset]?.split(' ').includes(domain));
}

export function presetOfExchanger(host: string): string | undefined {
  return EXCHANGERS.find(([domain]) => `.${host.toLowerCase()}`.endsWith(`.${domain}`))?.[1];
}
