// Tells the zipped formats apart: Office Open XML (ECMA-376) and OpenDocument.
import { DocumentError } from '../errors.js';
import type { Output } from '../output.js';
import type { DocumentFormat } from '../types.js';
import { Archive } from './archive.js';
import { readDocx } from './docx.js';
import { readOdp, readOds, readOdt } from './odf.js';
import { readPptx } from './pptx.js';
import { readXlsx } from './xlsx.js';
import { descendantsOf, streamXml } from './xml.js';

export function readPackage(zip: Uint8Array, output: Output, timezone: string): DocumentFormat {
  const archive = new Archive(zip);
  if (archive.has('_rels/.rels')) return readOfficeOpenXml(archive, output, timezone);
  if (archive.has('mimetype') && archive.has('META-INF/manifest.xml'))
    return readOpenDocument(archive, output);
  throw new DocumentError('unsupported', 'archive');
}

function readOfficeOpenXml(archive: Archive, output: Output, timezone: string): DocumentFormat {
  const main = archive.related('', 'officeDocument');
  if (!main?.toLowerCase().endsWith('.xml')) throw new DocumentError('unsupported');
  switch (rootNameOf(archive.part(main))) {
    case 'document':
      readDocx(archive, main, output);
      return 'docx';
    case 'workbook':
      readXlsx(archive, main, output, timezone);
      return 'xlsx';
    case 'presentation':
      readPptx(archive, main, output);
      return 'pptx';
    default:
      throw new DocumentError('unsupported');
  }
}

function rootNameOf(xml: Uint8Array): string | undefined {
  let [element] = streamXml(xml, () => true);
  while (element?.parent) element = element.parent;
  return element?.name;
}

function readOpenDocument(archive: Archive, output: Output): DocumentFormat {
  if (descendantsOf(archive.xml('META-INF/manifest.xml'), 'encryption-data').length > 0) {
    throw new DocumentError('encrypted');
  }
  switch (/opendocument\.([a-z]+)/.exec(new TextDecoder().decode(archive.part('mimetype')))?.[1]) {
    case 'text':
      readOdt(archive, output);
      return 'odt';
    case 'spreadsheet':
      readOds(archive, output);
      return 'ods';
    case 'presentation':
      readOdp(archive, output);
      return 'odp';
    default:
      throw new DocumentError('unsupported');
  }
}
