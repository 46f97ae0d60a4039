// Chooses the reader for a document. This and everything that it imports run in the child process.
import { Deadline } from './deadline.js';
import { DocumentError } from './errors.js';
import { Output } from './output.js';
import { containerOf, headOf } from './signatures.js';
import type { DocumentFormat, DocumentText } from './types.js';

export async function parseDocument(
  bytes: Uint8Array,
  timezone: string,
  deadline = new Deadline(),
): Promise<DocumentText> {
  const output = new Output(deadline);
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const format = await readInto(output, file, timezone);
  const { sections, cut } = output;

  const empty = sections.filter(({ text }) => text === '');
  if (empty.length === sections.length) {
    // A picture is a stream, and so is never hidden inside a compressed object stream.
    if (format === 'pdf' && !cut && file.includes('/Image')) throw new DocumentError('scanned');
    if (cut) throw new DocumentError('timeout');
  }
  return {
    format,
    sections,
    cut,
    pagesWithoutText: format === 'pdf' ? empty.map(({ number }) => number) : [],
  };
}

async function readInto(output: Output, file: Buffer, timezone: string): Promise<DocumentFormat> {
  switch (containerOf(headOf(file))) {
    case 'pdf': {
      const { readPdf } = await import('./pdf/pages.js');
      await readPdf(file, output);
      return 'pdf';
    }
    case 'zip': {
      const { readPackage } = await import('./office/package.js');
      return readPackage(file, output, timezone);
    }
    case 'ole':
      // Office wraps an encrypted package in the container of its old formats, as a stream of this name.
      // Given a string and 'utf16le', Node 20 can search for ever in a buffer that starts at an odd address.
      throw file.includes(Buffer.from('EncryptedPackage', 'utf16le'))
        ? new DocumentError('encrypted')
        : new DocumentError('unsupported', 'legacy-office');
    default:
      throw new DocumentError('corrupt');
  }
}
