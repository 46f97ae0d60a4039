import { parseAddresses } from '../../mime/address.js';
import { parseHeaders } from '../../mime/headers.js';
import { unfold } from '../../mime/words.js';
import type { SieveEnvelope } from '../types.js';

export const ENVELOPE_FIELDS = ['return-path', 'delivered-to', 'x-original-to'];

/** The envelope as the last delivery recorded it, in the topmost field of each name. */
export function envelopeFromHeaders(header: Uint8Array): SieveEnvelope {
  const headers = parseHeaders(header);
  const [from, to, originalTo] = ENVELOPE_FIELDS.map((name) => {
    const raw = headers.raw(name);
    return raw && path(unfold(raw));
  });
  return { from, to: to || originalTo || undefined, originalTo: originalTo || undefined };
}

function path(text: string): string | undefined {
  if (text.trim() === '<>') return '';
  const [only, ...others] = parseAddresses(text);
  return others.length === 0 && only?.address.includes('@') ? only.address : undefined;
}
