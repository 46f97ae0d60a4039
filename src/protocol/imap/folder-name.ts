// Folder names between text and the wire: modified UTF-7 (RFC 3501 §5.1.3).
import { isUtf8 } from 'node:buffer';

export function encodeFolderName(name: string): string {
  if (name.includes('\0')) throw new TypeError('A folder name cannot hold a NUL character');
  return name.replace(/&|[^ -~]+/g, (run) => {
    if (run === '&') return '&-';
    const base64 = Buffer.from(run, 'utf16le').swap16().toString('base64');
    return `&${base64.replaceAll('/', ',').replaceAll('=', '')}-`;
  });
}

/** `wireName` has one character to a byte. A name that is not valid modified UTF-7 is shown as it came. */
export function decodeFolderName(wireName: string): string {
  if (/^inbox$/i.test(wireName)) return 'INBOX';
  if (/[\x80-\xff]/.test(wireName)) {
    const bytes = Buffer.from(wireName, 'latin1');
    return isUtf8(bytes) ? bytes.toString() : wireName;
  }
  return wireName.replace(/&([A-Za-z0-9+,]*)-/g, (run, base64: string) => {
    if (base64 === '') return '&';
    const bytes = Buffer.from(base64.replaceAll(',', '/'), 'base64');
    const text = bytes.length % 2 === 0 ? bytes.swap16().toString('utf16le') : '';
    // Encoding it again shows up an ampersand that only looks like a shift, as in "R&D-2026".
    return !text.includes('\0') && encodeFolderName(text) === run ? text : run;
  });
}
