import type { Account } from './account.js';
import { SecretError } from './errors.js';

const SERVICE = 'mail-mcp';

type Owner = Pick<Account, 'login' | 'profile'>;

interface Entry {
  getPassword(): Promise<string | null | undefined>;
  setPassword(password: string): Promise<void>;
}

async function systemEntry(service: string, user: string): Promise<Entry> {
  const { AsyncEntry } = await import('@napi-rs/keyring');
  // Left to choose, the library falls back to the Linux kernel's keyring, which a restart empties.
  return new AsyncEntry(service, user, { linux: { store: 'secret-service' } });
}

/** Passwords in the operating system's store. Both methods fail with a `SecretError`. */
export class Keychain {
  constructor(private readonly openEntry = systemEntry) {}

  async get(owner: Owner): Promise<string> {
    const password = await this.use(owner, (entry) => entry.getPassword());
    if (!password) throw new SecretError('keychain-empty');
    return password;
  }

  set(owner: Owner, password: string): Promise<void> {
    return this.use(owner, (entry) => entry.setPassword(password));
  }

  private async use<T>({ login, profile }: Owner, act: (entry: Entry) => Promise<T>): Promise<T> {
    try {
      // The server is part of the name, so that pointing an account elsewhere does not take its password along.
      return await act(
        await this.openEntry(SERVICE, `${login} on ${profile.imap.host}:${profile.imap.port}`),
      );
    } catch {
      throw new SecretError('keychain-unavailable');
    }
  }
}
