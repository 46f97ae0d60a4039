// The mailbox of the demo: some weeks in the life of Alice Hart, who runs operations at a small company.
import { newsletters, notifications, oddMail, purchases } from './business.js';
import { ALICE, READ } from './cast.js';
import { compose } from './compose.js';
import { officeMove, ownMail, personalMail } from './personal.js';

const HOUR = 3_600_000;

/** Fills `user`, a mailbox of the fake IMAP server, with mail that ends shortly before `now`. */
export function fillSampleMailbox(user, { now = new Date() } = {}) {
  const ago = (hours) => new Date(Number(now) - hours * HOUR);
  const groups = [officeMove, personalMail, ownMail, newsletters, notifications, purchases, oddMail];
  const letters = groups.flatMap((group) => group(ago)).sort((a, b) => a.date - b.date);
  for (const letter of letters) {
    const { role = letter.from === ALICE ? 'sent' : 'inbox', date } = letter;
    const { flags = role === 'inbox' ? [] : READ } = letter;
    const folder = user.folderFor(role) ?? user.folderFor('all') ?? 'INBOX';
    user.append(folder, compose(letter), { flags, date });
  }
}
