// Sieve compares octets (RFC 5228 §2.7.1), so values are held as strings with one character to an octet.

export function toOctets(text: string): string {
  return /[^\0-\x7f]/.test(text) ? Buffer.from(text).toString('latin1') : text;
}

export function fromOctets(octets: string): string {
  return /[^\0-\x7f]/.test(octets) ? Buffer.from(octets, 'latin1').toString() : octets;
}

/**
 * Undoes `${hex:…}` and `${unicode:…}` (RFC 5228 §2.4.2.4). A malformed sequence stays as it is; a
 * well-formed one that names no Unicode character is an error, and gives undefined.
 */
export function decodeCharacters(octets: string): string | undefined {
  let valid = true;
  const decoded = octets.replaceAll(
    /\$\{(hex|unicode):([\da-f \t\r\n]*)\}/gi,
    (whole, kind: string, content: string) => {
      const numbers = content.match(/[\da-f]+/gi);
      if (!numbers) return whole;
      if (kind.toLowerCase() === 'hex') {
        if (numbers.some((digits) => digits.length > 2)) return whole;
        return numbers.map((digits) => String.fromCodePoint(parseInt(digits, 16))).join('');
      }
      const codes = numbers.map((digits) => parseInt(digits, 16));
      valid &&= codes.every((code) => code < 0xd800 || (code > 0xdfff && code <= 0x10ffff));
      return valid ? toOctets(codes.map((code) => String.fromCodePoint(code)).join('')) : whole;
    },
  );
  return valid ? decoded : undefined;
}

/** Changes A to Z only, since other octets are pieces of characters. */
export function lowerAscii(octets: string): string {
  if (!/[^\0-\x7f]/.test(octets)) return octets.toLowerCase();
  return octets.replaceAll(/[A-Z]+/g, (letters) => letters.toLowerCase());
}

export function upperAscii(octets: string): string {
  return octets.replaceAll(/[a-z]+/g, (letters) => letters.toUpperCase());
}
