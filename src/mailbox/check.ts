import type { Service } from './errors.js';
import type { Mailbox } from './mailbox.js';

/** The services that this mailbox's tools would use. */
export function servicesOf(_mailbox: Mailbox): Service[] {
  return ['imap'];
}

/** Resolves if the service can be logged in to now. */
export async function checkService(mailbox: Mailbox, _service: Service): Promise<void> {
  await mailbox.read((session) => session.directory());
}
