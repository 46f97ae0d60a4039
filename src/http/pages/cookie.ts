import type { IncomingMessage, ServerResponse } from 'node:http';

/** A cookie that no script reads and no other site's form sends. Its values are tokens, which need no quoting. */
export class Cookie {
  readonly #name: string;
  readonly #attributes: string;

  constructor(name: string, publicUrl: string | undefined) {
    const isSecure = publicUrl?.startsWith('https:') ?? false;
    // The prefix keeps a sibling domain from setting it. Lax, since a sign-in comes back from another site.
    this.#name = `${isSecure ? '__Host-' : ''}mail-mcp-${name}`;
    this.#attributes = `Path=/; HttpOnly; SameSite=Lax${isSecure ? '; Secure' : ''}`;
  }

  read({ headers }: IncomingMessage): string | undefined {
    const pairs = (headers.cookie ?? '').split(';').map((pair) => pair.trim());
    return pairs.find((pair) => pair.startsWith(`${this.#name}=`))?.slice(this.#name.length + 1) || undefined;
  }

  /** `lifetime` is in milliseconds. */
  set(response: ServerResponse, value: string, lifetime: number): void {
    const maxAge = Math.floor(lifetime / 1000);
    response.appendHeader('set-cookie', `${this.#name}=${value}; Max-Age=${maxAge}; ${this.#attributes}`);
  }

  clear(response: ServerResponse): void {
    this.set(response, '', 0);
  }
}
