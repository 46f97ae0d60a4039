// Images that an HTML body shows by their Content-ID (RFC 2392).
import { unescapeHex } from '../bytes.js';

/** Visible ASCII that fits on one line: an id cannot be folded or encoded. */
const CONTENT_ID = /^[!-;=?-~]{1,900}$/;

interface Labelled {
  readonly type: string;
  readonly contentId?: string | undefined;
}

/** The images among `parts` that `html` refers to. Other files stay attachments, where a person looks for them. */
export function imagesShownIn<T extends Labelled>(html: string | undefined, parts: readonly T[]): T[] {
  const urls = Array.from(html?.matchAll(/\bcid:([^\s"'<>)]+)/gi) ?? [], ([, id = '']) => id);
  const ids = new Set([...urls, ...urls.map((url) => unescapeHex(url, '%'))]);
  return parts.filter(
    ({ type, contentId = '' }) => /^image\//i.test(type) && ids.has(contentId) && CONTENT_ID.test(contentId),
  );
}
