// Typed reading of the TOML file. A mistake names the key and its line, and never a value.
import { ConfigurationError, locating, safeName } from '../errors.js';

type Values = Readonly<Record<string, unknown>>;

interface Place {
  readonly path: string;
  readonly text: string;
  /** The `index`th table called `name`. Absent at the top of the file. */
  readonly header?: { readonly name: string; readonly index: number };
}

const SECRET_KEY = /^(mail_)?(pass|passwd|password|secret|token)$/;
const OAUTH_SECRET_KEY = /^(oauth_)?(client_secret|refresh_token|access_token)$/;

function secretAdvice(name: string): string {
  return `this file holds no secrets; use ${name}_env, ${name}_command or the keychain`;
}

export async function parseToml(path: string, text: string): Promise<Table> {
  const { parse, TomlError } = await import('smol-toml');
  try {
    return new Table(parse(text), { path, text });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of the library's message quotes the file.
    const line = text.split('\n')[error.line - 1] ?? '';
    const cause =
      lookAlikeIn(line) ?? /^Invalid TOML document: (.*)/.exec(error.message)?.[1] ?? 'bad syntax';
    const key = keyOfLine(line);
    const where = `${path}, line ${error.line}${key === undefined ? '' : `, ${safeName(key)}`}`;
    throw new ConfigurationError(`${where}: not valid TOML (${cause})`);
  }
}

/** What a web page or a word processor leaves in a line, and the eye does not find. */
function lookAlikeIn(line: string): string | undefined {
  const bare = line.replace(/"(?:\\.|[^"\\])*"|'[^']*'|#[^\r]*/g, '');
  if (/\r(?!$)/.test(bare)) return 'lines must end in LF or CRLF';
  if (/[^\S \t\r]/.test(bare)) return 'a no-break space; type an ordinary one';
  return /[“”„‘’«»]/.test(bare) ? 'curly quotes; type straight ones' : undefined;
}

export class Table {
  readonly #values = new Map<string, unknown>();

  constructor(
    values: Values,
    private readonly place: Place,
  ) {
    for (const [written, value] of Object.entries(values)) {
      const key = normalizeKey(written);
      if (this.#values.has(key)) this.fail(key, 'this key is given twice');
      this.#values.set(key, value);
    }
  }

  has(key: string): boolean {
    return this.#values.has(key);
  }

  /** Refuses other keys, since a misspelt restriction must not pass for an absent one. */
  allowOnly(keys: readonly string[], topKeys: readonly string[] = []): void {
    for (const key of this.#values.keys()) {
      if (keys.includes(key)) continue;
      if (keys.includes(`${key}_env`)) this.fail(key, secretAdvice(key));
      if (OAUTH_SECRET_KEY.test(key))
        this.fail(key, 'this file holds no secrets; mail-mcp login stores them');
      if (SECRET_KEY.test(key)) this.fail(key, secretAdvice('password'));
      this.fail(
        key,
        topKeys.includes(key) ? 'this key belongs at the top of the file, above every table' : 'unknown key',
      );
    }
  }

  boolean(key: string): boolean | undefined {
    const value = this.#values.get(key);
    if (value === undefined || typeof value === 'boolean') return value;
    return this.fail(key, 'expected true or false, without quotes');
  }

  /** A string without its surrounding spaces, or a number as a string. */
  text(key: string): string | undefined {
    const value = this.#values.get(key);
    if (typeof value === 'string' || typeof value === 'number') return String(value).trim();
    return value === undefined ? undefined : this.fail(key, 'expected text in quotes, or a number');
  }

  line(key: string): string | undefined {
    const text = this.text(key);
    if (text === '' || /\p{Cc}/u.test(text ?? '')) this.fail(key, 'expected one line of text');
    return text;
  }

  parsed<T>(key: string, parse: (line: string) => T): T | undefined {
    const line = this.line(key);
    return line === undefined ? undefined : this.at(key, () => parse(line));
  }

  /** A list of strings. A lone string becomes one by `split`. */
  list(key: string, split = (text: string): string[] => [text]): string[] | undefined {
    const value = this.#values.get(key);
    if (value === undefined) return undefined;
    const items: unknown = typeof value === 'string' ? split(value) : value;
    if (Array.isArray(items) && items.every((item) => typeof item === 'string'))
      return items.map((item) => item.trim());
    return this.fail(key, 'expected a list of quoted strings');
  }

  table(name: string): Table | undefined {
    const value = this.#values.get(name);
    if (value === undefined) return undefined;
    if (!isTable(value)) this.fail(name, `expected a table headed [${name}]`);
    return new Table(value, { ...this.place, header: { name, index: 0 } });
  }

  tables(name: string): Table[] {
    const value = this.#values.get(name) ?? [];
    const path = this.place.header ? `${this.place.header.name}.${name}` : name;
    if (!Array.isArray(value) || !value.every(isTable)) this.fail(name, `expected tables headed [[${path}]]`);
    return value.map((each, index) => new Table(each, { ...this.place, header: { name: path, index } }));
  }

  /** Runs `read`, and blames its mistakes on `key`, or without one on the table. */
  at<T>(key: string | undefined, read: () => T): T {
    return locating(() => this.where(key), read);
  }

  fail(key: string | undefined, message: string): never {
    throw new ConfigurationError(`${this.where(key)}: ${message}`);
  }

  /** The file, the line and the key. */
  where(key: string | undefined): string {
    const line = lineOf(this.place, key);
    const name = safeName(key ?? this.place.header?.name.split('.').at(-1) ?? '');
    return `${this.place.path}${line === undefined ? '' : `, line ${line}`}, ${name}`;
  }
}

/** The items of `a, b`. */
export function splitList(text: string): string[] {
  return text.split(',').flatMap((item) => item.trim() || []);
}

function isTable(value: unknown): value is Values {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

/** `Read-Only` is `read_only`. */
function normalizeKey(key: string): string {
  return key.toLowerCase().replaceAll('-', '_');
}

/** A value must follow, or a pasted secret in base64 would pass for a key. */
function keyOfLine(line: string): string | undefined {
  const key = /^\s*["']?([\w-]+)["']?\s*(?:\.[\w.-]+\s*)?=\s*[^\s=]/.exec(line)?.[1];
  return key && normalizeKey(key);
}

/** The parser keeps no positions, so this finds the line of a key, or else that of its table. */
function lineOf({ text, header }: Place, key: string | undefined): number | undefined {
  let inside = header === undefined;
  let tablesSeen = 0;
  let tableLine: number | undefined;
  for (const [index, line] of text.split('\n').entries()) {
    const heading = /^\s*\[\[?\s*([\w.-]+)\s*\]/.exec(line);
    const name = heading ? normalizeKey(heading[1] ?? '') : keyOfLine(line);
    if (name === undefined) continue;
    if (name.split('.')[0] === key && (heading ? header === undefined : inside)) return index + 1;
    if (heading) inside = name === header?.name && tablesSeen++ === header.index;
    // A table may also be written inline, as the value of a key.
    if (name === header?.name && (inside || !heading)) tableLine ??= index + 1;
  }
  return tableLine;
}
