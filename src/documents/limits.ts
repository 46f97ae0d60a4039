// What one document may cost. docs/documents.md explains each limit.

const MIB = 1024 * 1024;

export const MAX_DOCUMENT_BYTES = 25 * MIB;
export const MAX_CALENDAR_CHARS = 4 * MIB;

/** All the XML in one package, unpacked. Pictures are never unpacked. */
export const MAX_UNPACKED_BYTES = 128 * MIB;
export const MAX_ZIP_ENTRIES = 20_000;
export const MAX_NESTING = 256;

/** Past these, the rest is left out and the result says `cut`. */
export const MAX_TEXT_CHARS = 2_000_000;
export const MAX_SECTIONS = 5_000;
export const MAX_EVENTS = 500;

export const MAX_HEAP_MIB = 320;
/** The whole process: unlike the heap, this counts buffers. */
export const MAX_MEMORY_BYTES = 640 * MIB;

// Time is counted on the processor, so that a busy machine does not turn good files away.
/** After this, a reader settles for the text that it has. */
export const READING_CPU_MS = 2_500;
/** Each page of text earns more, up to a limit, so that a long PDF is read while a bomb is not waited for. */
export const CPU_MS_PER_PAGE = 60;
export const MAX_READING_CPU_MS = 10_000;
/** A reader that has not stopped this long after its time is up is killed. */
export const GRACE_CPU_MS = 1_000;
/** By the clock, for a process that is starved or stuck. */
export const MAX_ELAPSED_MS = 30_000;

export const MAX_PROCESSES = 2;
