import { ConfigurationError } from './errors.js';

export interface PolicyFolder {
  readonly name: string;
  readonly delimiter: string | undefined;
  /** Only `trash` matters here. */
  readonly role: string | undefined;
}

export interface FolderPolicy {
  /** No tool may show the folder, read from it or put mail in it. */
  isBlocked(folder: PolicyFolder): boolean;
  /** The folder may be read, but nothing in it changed and nothing moved in or out. */
  isProtected(folder: PolicyFolder): boolean;
  /** Whether any folder could be blocked. */
  readonly restrictsReading: boolean;
  /** Where each entry stands that matches none of these folders, as a misspelt one would not. */
  idleEntries(folders: readonly PolicyFolder[]): string[];
}

interface FolderPattern {
  /** Its place in the file. */
  readonly where: () => string;
  test(name: string): boolean;
}

/** The rules of one table of the configuration file. */
export interface FolderRules {
  readonly readable?: readonly FolderPattern[];
  readonly blocked?: readonly FolderPattern[];
  readonly protected?: readonly FolderPattern[];
  readonly protectTrash?: boolean;
}

// Only the Trash itself has the role, so its subfolders are known by name.
const TRASH_NAME =
  /(^|\/)(trash|bin|deleted messages|deleted items|корзина|удал[её]нные|papierkorb|gelöschte elemente|corbeille|papelera)$/i;

/** A pattern matches the folder of that very name, and those it matches in full as a regular expression. */
export function parseFolderPattern(text: string, where: () => string): FolderPattern {
  // People end a folder with a slash, as they would a directory.
  const source = normalize(text).replace(/\/$/, '');
  const plainName = source.toLowerCase();
  const expression = fullMatch(source);
  // `C++` is a name, but `*secret*` is a pattern gone wrong, which must not quietly match nothing.
  if (!expression && /[*|\\]|\(\?|\.\+/.test(source)) {
    throw new ConfigurationError('not a valid regular expression; write .* for any text and \\* for a star');
  }
  return { where, test: (name) => name.toLowerCase() === plainName || expression?.test(name) === true };
}

/** A name copied from a web page may have no-break spaces. */
function normalize(name: string): string {
  return name.normalize('NFC').replaceAll('\u00a0', ' ');
}

/** A case-insensitive expression for whole strings, or nothing if the source is not valid. */
export function fullMatch(source: string): RegExp | undefined {
  try {
    // Compiled alone first, or `a)|(b` would escape the anchors.
    return new RegExp(`^(?:${new RegExp(source).source})$`, 'is');
  } catch {
    return undefined;
  }
}

/** Every set of rules applies, so none can loosen another. */
export function folderPolicyOf(rules: readonly FolderRules[]): FolderPolicy {
  const allowlists = rules.flatMap(({ readable }) => (readable ? [readable] : []));
  const blocked = rules.flatMap((each) => each.blocked ?? []);
  const guarded = rules.flatMap((each) => each.protected ?? []);
  const protectTrash = rules.some((each) => each.protectTrash);
  return {
    restrictsReading: allowlists.length > 0 || blocked.length > 0,
    isBlocked: (folder) => covers(blocked, folder) || !allowlists.every((list) => matches(list, folder)),
    isProtected: (folder) =>
      (protectTrash && (folder.role === 'trash' || covers([TRASH_NAME], folder))) || covers(guarded, folder),
    idleEntries: (folders) =>
      [...allowlists.flat(), ...blocked, ...guarded]
        .filter((pattern) => !folders.some((folder) => covers([pattern], folder)))
        .map(({ where }) => where()),
  };
}

/** A pattern may write the hierarchy with `/`, whatever the server's delimiter is. */
function matches(
  patterns: readonly Pick<FolderPattern, 'test'>[],
  { name, delimiter }: PolicyFolder,
): boolean {
  const native = normalize(name);
  const slashed = delimiter ? native.replaceAll(delimiter, '/') : native;
  return patterns.some((pattern) => pattern.test(native) || pattern.test(slashed));
}

/** Whether the folder or one above it matches. */
function covers(patterns: readonly Pick<FolderPattern, 'test'>[], folder: PolicyFolder): boolean {
  const { name, delimiter } = folder;
  const levels = delimiter ? name.split(delimiter) : [name];
  return levels.some((_, depth) =>
    matches(patterns, { ...folder, name: levels.slice(0, depth + 1).join(delimiter) }),
  );
}
