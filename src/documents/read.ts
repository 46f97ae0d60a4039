// The way in for documents and calendars. Their parsers are loaded only in the child process.
import { DocumentError } from './errors.js';
import { MAX_CALENDAR_CHARS, MAX_DOCUMENT_BYTES } from './limits.js';
import { runEachInChild, runInChild } from './sandbox/parent.js';
import type { Calendar, DocumentText, ReadOptions } from './types.js';

/** Reads a PDF, Office or OpenDocument file. Rejects with a DocumentError, or with the signal's reason. */
export async function readDocument(
  bytes: Uint8Array,
  { signal, timezone }: ReadOptions,
): Promise<DocumentText> {
  if (bytes.length > MAX_DOCUMENT_BYTES) throw new DocumentError('oversized', 'file');
  return runInChild<DocumentText>({ kind: 'document', bytes, timezone }, signal);
}

/** Reads many files, of at most `MAX_DOCUMENT_BYTES` each, without the cost of a process for each. */
export function readDocuments(
  files: readonly Uint8Array[],
  { signal, timezone }: ReadOptions,
): Promise<(DocumentText | DocumentError)[]> {
  const jobs = files.map((bytes) => ({ kind: 'document', bytes, timezone }) as const);
  return runEachInChild<DocumentText>(jobs, signal);
}

/** Reads iCalendar text. It has the limits of a document, since a time zone's rules can be made endless. */
export async function readCalendar(text: string, { signal, timezone }: ReadOptions): Promise<Calendar> {
  if (text.length > MAX_CALENDAR_CHARS) throw new DocumentError('oversized', 'file');
  return runInChild<Calendar>({ kind: 'calendar', text, timezone }, signal);
}
