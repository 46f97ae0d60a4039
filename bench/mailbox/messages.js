// A person's mail, the same for the same seed: letters, threads, newsletters and attachments.
import { createCipheriv } from 'node:crypto';
import { seeded } from '../../test/support/random.js';
import { attachment, docxOf, headerText, html, multipart, newsletterPage, pdfOf, plain } from './parts.js';
import { writers } from './prose.js';

/** Each is in the plain bodies of one message in a thousand, or in the attached PDF of one, and nowhere else. */
export const RARE_WORDS = { latin: 'quizzaciously', cyrillic: 'эхфющъёц', attached: 'xylojazzique' };
export const THREAD_SUBJECT = 'Lease of the north warehouse';
/** The fewest messages that have room for the landmarks. */
export const SMALLEST = 100;

const LAST_ARRIVAL = Date.UTC(2026, 0, 15, 12);
const MINUTES_APART = 45;
const OPEN_THREADS = 40;
const OWNER = 'Owner <owner@example.org>';

/**
 * Yields `{ folder, date, flags, raw, landmark }` in order of arrival: `count` messages for INBOX, and the owner's
 * replies for Sent. Near the end stand the landmarks: `thread` (12 messages, 4 of them in Sent), `large`
 * (`largeBytes` attached), `newsletter`, `document` and `plain`.
 */
export function* generateMail({ count, seed = 1, largeBytes = 30e6 }) {
  if (!(count >= SMALLEST)) throw new Error(`A generated mailbox has at least ${SMALLEST} messages.`);
  const author = new Author(seed);
  for (let left = count; left > 0; left--) {
    author.now = LAST_ARRIVAL - left * MINUTES_APART * 60_000;
    for (const message of author.landmarks(left, largeBytes) ?? author.ordinary(left)) {
      const unread = message.folder === 'INBOX' && author.random.chance(left < 200 ? 0.5 : 0.02);
      yield { ...message, flags: [...(author.random.chance(0.01) ? ['F'] : []), ...(unread ? [] : ['S'])] };
    }
  }
}

class Author {
  now = 0;
  #serial = 0;
  #threads = [];
  #longThread = { subject: THREAD_SUBJECT, ids: [] };

  constructor(seed) {
    this.random = seeded(seed);
    Object.assign(this, writers(this.random));
    const person = (_, index) => {
      const [first, last] = [this.latin.name(), this.latin.name()];
      return `${first} ${last} <${first.toLowerCase()}@firm${index % 60}.example>`;
    };
    this.people = Array.from({ length: 400 }, person);
    const noise = createCipheriv('aes-128-ctr', this.random.bytes(16, 16), Buffer.alloc(16));
    this.noise = (size) => noise.update(Buffer.alloc(size));
  }

  landmarks(left, largeBytes) {
    const marked = (landmark, ...messages) => messages.map((message) => ({ ...message, landmark }));
    if (left % 10 === 0 && left <= 80) {
      const received = this.#reply(this.#longThread, 'INBOX', this.people[0]);
      return marked('thread', received, ...(left % 20 === 0 ? [this.#reply(this.#longThread, 'Sent')] : []));
    }
    if (left === 25) {
      const file = attachment('footage.bin', 'application/octet-stream', this.noise(largeBytes));
      return marked('large', this.#letterWith(file));
    }
    if (left === 15) return marked('newsletter', this.#newsletter());
    if (left === 7) {
      return marked(
        'document',
        this.#letterWith(pdfOf('terms', `${RARE_WORDS.attached}\n${this.latin.text(3, 6)}`)),
      );
    }
    if (left === 5) return marked('plain', this.#letter(this.latin));
    return undefined;
  }

  ordinary(left) {
    if (left % 1000 === 91) return [this.#letter(this.latin, RARE_WORDS.latin)];
    if (left % 1000 === 93) return [this.#letter(this.cyrillic, RARE_WORDS.cyrillic)];
    const share = this.random.int(1, 100);
    if (share <= 35) return [this.#letter(this.latin)];
    if (share <= 42) return [this.#letter(this.cyrillic)];
    if (share <= 75) return this.#conversation();
    if (share <= 95) return [this.#newsletter()];
    return [this.#letterWith(this.#file())];
  }

  #letter(writer, word) {
    const text = writer.text(1, 5) + (word ? `\n\n${word}` : '');
    return this.#message({ subject: writer.phrase(3, 7), body: plain(text) });
  }

  #letterWith(file) {
    const body = multipart('mixed', [plain(this.latin.text(1, 3)), file]);
    return this.#message({ subject: this.latin.phrase(3, 7), body });
  }

  #file() {
    const [name, share] = [this.latin.name(), this.random.int(1, 10)];
    if (share <= 3) return pdfOf(name, this.latin.text(4, 10));
    if (share <= 5) return docxOf(name, this.latin.text(4, 20));
    return attachment(`${name}.jpg`, 'image/jpeg', this.noise(this.random.int(10_000, 100_000)));
  }

  #conversation() {
    const slot = this.random.int(0, OPEN_THREADS - 1);
    if (!this.#threads[slot] || this.random.chance(0.3)) {
      this.#threads[slot] = { subject: this.latin.phrase(3, 7), ids: [] };
    }
    const received = this.#reply(this.#threads[slot], 'INBOX');
    return this.random.chance(0.2) ? [received, this.#reply(this.#threads[slot], 'Sent')] : [received];
  }

  #reply(thread, folder, from = folder === 'Sent' ? OWNER : undefined) {
    const parent = thread.ids.at(-1);
    const quoted = parent ? `\n\nOn Monday, ${thread.from} wrote:\n${thread.text.replace(/^/gm, '> ')}` : '';
    thread.text = this.latin.text(1, 2) + quoted;
    const message = this.#message({
      folder,
      from,
      to: folder === 'Sent' ? thread.from : OWNER,
      subject: parent ? `Re: ${thread.subject}` : thread.subject,
      headers: parent ? [`In-Reply-To: ${parent}`, `References: ${thread.ids.join('\n ')}`] : [],
      body: plain(thread.text),
    });
    thread.from = message.from;
    thread.ids.push(message.id);
    return message;
  }

  #newsletter() {
    const site = `news${this.random.int(1, 25)}.example`;
    const stories = this.random.list(6, 16, () => ({
      title: this.latin.phrase(3, 8),
      text: this.latin.paragraph(),
      link: `https://${site}/c/${this.noise(24).toString('base64url')}`,
    }));
    const page = html(newsletterPage(stories));
    const text = stories.map((story) => `${story.title}\n${story.text}\n${story.link}`).join('\n\n');
    return this.#message({
      from: `The Weekly <letter@${site}>`,
      subject: stories[0].title,
      headers: [`List-Id: <weekly.${site}>`, `List-Unsubscribe: <https://${site}/leave>`],
      body: this.random.chance() ? page : multipart('alternative', [plain(text), page]),
    });
  }

  #message({
    folder = 'INBOX',
    from = this.random.pick(this.people),
    to = OWNER,
    subject,
    headers = [],
    body,
  }) {
    const date = new Date((this.now += 60_000));
    const id = `<${++this.#serial}.${this.noise(9).toString('hex')}@mail.example>`;
    const lines = [
      `Received: from out.mail.example (out.mail.example [192.0.2.7])\n by mx.example.org; ${date.toUTCString()}`,
      `DKIM-Signature: v=1; a=ed25519-sha256; d=mail.example; s=one;\n b=${this.noise(64).toString('base64')}`,
      `Date: ${date.toUTCString().replace('GMT', '+0000')}`,
      `From: ${from}`,
      `To: ${to}`,
      `Subject: ${headerText(subject)}`,
      `Message-ID: ${id}`,
      ...headers,
      'MIME-Version: 1.0',
      body,
    ];
    return { folder, date, from, id, raw: lines.join('\n').replaceAll('\n', '\r\n') };
  }
}
