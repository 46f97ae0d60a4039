// Turns criteria into search keys (RFC 9051 §6.4.4).
import { formatDay } from './dates.js';
import { type Argument, string } from './encoder.js';
import type { SearchCriteria } from './types.js';
import { UidSet } from './uid-set.js';

/** One search key with its arguments. */
type Key = Argument[];

const TEXT_KEYS = ['from', 'to', 'cc', 'subject', 'body', 'text'] as const;
const DAY_KEYS = ['since', 'before'] as const;
const FLAG_KEYS = ['seen', 'flagged', 'answered', 'deleted'] as const;
const OTHER_KEYS = ['header', 'larger', 'uids', 'anyOf', 'allOf', 'not'] as const;
const KNOWN_KEYS = new Set<string>([...TEXT_KEYS, ...DAY_KEYS, ...FLAG_KEYS, ...OTHER_KEYS]);
const NOTHING: Key = ['NOT', 'ALL'];

export function searchKeys(criteria: SearchCriteria): Argument[] {
  const keys = keysOf(criteria);
  return keys.length > 0 ? keys.flat() : ['ALL'];
}

/** Several servers refuse CHARSET whatever the terms, and others refuse 8-bit terms without it. */
export function needsUtf8(keys: readonly Argument[]): boolean {
  return keys.some((key) => typeof key !== 'string' && key.some((byte) => byte > 0x7f));
}

function keysOf(criteria: SearchCriteria): Key[] {
  // Ignoring a misspelt criterion would widen the search, perhaps to every message.
  for (const [name, value] of Object.entries(criteria)) {
    if (value !== undefined && !KNOWN_KEYS.has(name))
      throw new TypeError(`"${name}" is not a search criterion`);
  }
  const { uids, larger, header = [], anyOf, allOf = [], not } = criteria;
  return [
    ...given(uids, uidKey),
    ...FLAG_KEYS.flatMap((name) =>
      given(criteria[name], (isSet) => [(isSet ? '' : 'UN') + name.toUpperCase()]),
    ),
    ...DAY_KEYS.flatMap((name) => given(criteria[name], (text) => [name.toUpperCase(), day(text)])),
    ...given(larger, largerKey),
    ...header.map(({ name, value }) => ['HEADER', string(name), string(value)]),
    ...TEXT_KEYS.flatMap((name) => given(criteria[name], (text) => [name.toUpperCase(), string(text)])),
    ...allOf.flatMap(keysOf),
    ...given(anyOf, (choices) => anyKey(choices.map(singleKey))),
    ...given(not, (excluded) => ['NOT', ...singleKey(excluded)]),
  ];
}

function given<T>(value: T | undefined, toKey: (value: T) => Key): Key[] {
  return value === undefined ? [] : [toKey(value)];
}

function singleKey(criteria: SearchCriteria): Key {
  const keys = keysOf(criteria);
  return keys.length > 1 ? ['(', ...keys.flat(), ')'] : (keys[0] ?? ['ALL']);
}

/** OR takes two keys, and servers limit how deep it nests, so the tree is kept balanced. */
function anyKey(keys: readonly Key[]): Key {
  if (keys.length < 2) return keys[0] ?? NOTHING;
  const half = keys.length >>> 1;
  return ['OR', ...anyKey(keys.slice(0, half)), ...anyKey(keys.slice(half))];
}

function uidKey(uids: NonNullable<SearchCriteria['uids']>): Key {
  const set = UidSet.of(uids);
  return set.size > 0 ? ['UID', set.toString()] : NOTHING;
}

function largerKey(bytes: number): Key {
  if (!Number.isSafeInteger(bytes) || bytes < 0)
    throw new TypeError(`"larger" must be a count of bytes, not ${bytes}`);
  return ['LARGER', String(bytes)];
}

function day(text: string): string {
  const date = new Date(`${text}T00:00:00Z`);
  if (Number.isNaN(date.getTime()) || date.toISOString().slice(0, 10) !== text) {
    throw new TypeError(`${JSON.stringify(text)} is not a day written as YYYY-MM-DD`);
  }
  return formatDay(date);
}
