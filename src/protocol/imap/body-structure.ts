// Gives meaning to a BODYSTRUCTURE (RFC 9051 §7.5.2), and numbers its parts (§6.4.5).
import { decodeParameters } from '../../mime/parameters.js';
import { isEnclosedMessage } from '../../mime/select.js';
import type { Part } from '../../mime/types.js';
import type { Value } from './cursor.js';
import { readEnvelope, readMessageIds } from './envelope.js';
import { MAX_NESTING } from './limits.js';
import { Cache } from './cache.js';
import { asCount, asList, asString, isPrintable, NONE } from './values.js';

const TOP_LEVEL_TYPES = new Set([
  'application',
  'audio',
  'font',
  'image',
  'message',
  'model',
  'text',
  'video',
]);

/** Where a single part's fields stand. */
const PARAMETERS = 2;
const CONTENT_ID = 3;
const ENCODING = 5;
const SIZE = 6;
const EXTENSIONS = 7;

const LONGEST_CACHED = 12;
const charsetsAlone = new Cache<ReadonlyMap<string, string>>();

/** Undefined if any part makes no sense or lies too deep: a tree that lacked a part would mislead. */
export function readStructure(value: Value): Part | undefined {
  return readBody(value, '', 1);
}

/** The body of the message with this id. A multipart shares the id; anything else is part 1 below it. */
function readBody(value: Value, messageId: string, depth: number): Part | undefined {
  const fields = asList(value);
  return readPart(fields, isMultipart(fields) ? messageId : childId(messageId, 0), depth);
}

function readPart(fields: Value[], id: string, depth: number): Part | undefined {
  if (depth > MAX_NESTING) return undefined;
  return isMultipart(fields) ? readMultipart(fields, id, depth) : readSingle(withSubtype(fields), id, depth);
}

/** Without children, a multipart starts with its subtype or with NIL, and is too short to be a single part. */
function isMultipart(fields: Value[]): boolean {
  const first = fields[0];
  const second = fields[1];
  if (Array.isArray(first)) return true;
  if (first === undefined) return typeof second === 'string' && fields.length <= SIZE;
  return typeof second !== 'string' && fields.length <= ENCODING;
}

function readMultipart(fields: Value[], id: string, depth: number): Part | undefined {
  const children: Part[] = [];
  let position = 0;
  for (let field = fields[0]; Array.isArray(field); field = fields[++position]) {
    const child = readPart(field, childId(id, position), depth + 1);
    if (!child) return undefined;
    children.push(child);
  }
  if (fields[0] === undefined) position++;
  const parameters = readParameters(fields[position + 1]);
  const { disposition, filename } = readDisposition(fields[position + 2], parameters);
  const type = `multipart/${asString(fields[position])?.toLowerCase() || 'mixed'}`;
  return {
    id,
    type,
    parameters,
    encoding: '7bit',
    size: undefined,
    disposition,
    filename,
    contentId: undefined,
    children,
  };
}

function readSingle(fields: Value[], id: string, depth: number): Part | undefined {
  if (!isSize(fields[SIZE]) || fields.length <= SIZE || typeof fields[PARAMETERS] === 'string')
    return undefined;
  const type = mediaType(asString(fields[0]), asString(fields[1]));
  // Some servers describe an enclosed message like any other part, without its envelope and body.
  const isDescribed =
    isEnclosedMessage({ type }) && Array.isArray(fields[EXTENSIONS]) && !isDisposition(fields[EXTENSIONS]);
  const parameters = readParameters(fields[PARAMETERS]);
  // A line count may or may not come first, so the disposition is known by its shape.
  const extensions = fields.slice(isDescribed ? EXTENSIONS + 2 : EXTENSIONS);
  const { disposition, filename } = readDisposition(extensions.find(isDisposition), parameters);
  const part: Part = {
    id,
    type,
    parameters,
    encoding: asString(fields[ENCODING])?.trim().toLowerCase() || '7bit',
    size: asCount(fields[SIZE]),
    disposition,
    filename,
    contentId: readMessageIds(fields[CONTENT_ID])[0]?.slice(1, -1),
    children: NONE,
  };
  if (!isDescribed) return part;
  const body = fields[EXTENSIONS + 1];
  const child = body === undefined ? undefined : readBody(body, id, depth + 1);
  if (body !== undefined && !child) return undefined;
  return { ...part, children: child ? [child] : [], envelope: readEnvelope(fields[EXTENSIONS]) };
}

/** Where the subtype is left out altogether, every later field stands one place early. */
function withSubtype(fields: Value[]): Value[] {
  const isShifted =
    Array.isArray(fields[1]) || (fields[1] === undefined && asCount(fields[ENCODING]) !== undefined);
  return isShifted ? fields.toSpliced(1, 0, undefined) : fields;
}

/** Even a size that makes no sense, such as -1, shows that the fields before it are in their places. */
function isSize(value: Value): boolean {
  return value === undefined || (typeof value === 'string' && /^-?\d[\d.e+]*$/i.test(value));
}

function mediaType(type = '', subtype = ''): string {
  const name = (type && subtype ? `${type}/${subtype}` : type + subtype).toLowerCase();
  if (name.includes('/')) return name;
  if (name === '' || name === 'text') return 'text/plain';
  if (name === 'multipart') return 'multipart/mixed';
  return `application/${TOP_LEVEL_TYPES.has(name) ? 'octet-stream' : name}`;
}

/** `(type parameters)`, which a list of languages is not; or, from some servers, the bare type. */
function isDisposition(value: Value): boolean {
  if (!Array.isArray(value)) return typeof value === 'string' && /^(?:inline|attachment)$/i.test(value);
  const [type, parameters] = value;
  if (typeof type !== 'string') return false;
  return value.length === 2 ? typeof parameters !== 'string' : value.length === 1 && isDisposition(type);
}

/** An unknown disposition counts as `attachment` (RFC 2183 §2.8). */
function readDisposition(
  value: Value,
  typeParameters: ReadonlyMap<string, string>,
): Pick<Part, 'disposition' | 'filename'> {
  const word = asString(Array.isArray(value) ? value[0] : value)?.toLowerCase();
  const parameters = Array.isArray(value) ? value[1] : undefined;
  return {
    disposition: word === 'inline' ? word : word ? 'attachment' : undefined,
    filename:
      (parameters && readParameters(parameters).get('filename')) || typeParameters.get('name') || undefined,
  };
}

function readParameters(value: Value): ReadonlyMap<string, string> {
  const list = asList(value);
  const charset = list.length === 2 && (list[0] === 'charset' || list[0] === 'CHARSET') ? list[1] : undefined;
  const isCommon = typeof charset === 'string' && charset.length <= LONGEST_CACHED;
  return isCommon ? charsetsAlone.get(charset, () => decodeList(list)) : decodeList(list);
}

/** Mail.ru puts NIL among the names and values. */
function decodeList(list: Value[]): Map<string, string> {
  let isPlain = true;
  const parameters = new Map<string, string>();
  for (let index = 0; index < list.length; index += 2) {
    const name = asString(list[index])?.toLowerCase();
    const text = list[index + 1];
    if (name === undefined || typeof text !== 'string' || parameters.has(name)) continue;
    parameters.set(name, text);
    isPlain &&= !name.includes('*') && isPrintable(text) && !/=\?|^ | $/.test(text);
  }
  if (isPlain) return parameters;
  return decodeParameters(Array.from(parameters, ([name, text]) => [name, Buffer.from(text, 'latin1')]));
}

function childId(parentId: string, index: number): string {
  return parentId === '' ? String(index + 1) : `${parentId}.${index + 1}`;
}
