// Flags are held as strings with spaces between them (RFC 5232 §2).

const SYSTEM_FLAGS = ['\\Seen', '\\Answered', '\\Flagged', '\\Deleted', '\\Draft'];
/** An IMAP atom (RFC 9051 §9). */
const KEYWORD = /^[^\0- \x7f-\xff(){%*"\\\]]+$/;

export function splitWords(lists: readonly string[]): string[] {
  return lists.flatMap((list) => list.split(' ')).filter((word) => word !== '');
}

/** The flags that can be set, each once in whatever case it first had. The others are ignored. */
export function validFlags(lists: readonly string[]): string[] {
  const flags = new Map<string, string>();
  for (const flag of splitWords(lists)) {
    const key = flag.toLowerCase();
    if (!flags.has(key) && (KEYWORD.test(flag) || systemFlag(flag))) flags.set(key, flag);
  }
  return [...flags.values()];
}

/** As they would be stored. */
export function storedFlags(lists: readonly string[]): string[] {
  return validFlags(lists).map((flag) => systemFlag(flag) ?? flag);
}

function systemFlag(flag: string): string | undefined {
  return SYSTEM_FLAGS.find((name) => name.toLowerCase() === flag.toLowerCase());
}
