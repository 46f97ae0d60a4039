// The machine-readable part of a bounce: RFC 3464, and RFC 6533 for addresses beyond ASCII.

export interface DeliveryStatus {
  /** Where delivery was tried. */
  readonly address: string;
  /** The address that the sender wrote, where it is known and different. */
  readonly originalAddress: string | undefined;
  /** In lower case: `failed`, `delayed`, `delivered`, `relayed` or `expanded`. */
  readonly action: string | undefined;
  /** Such as `5.1.1` (RFC 3463). */
  readonly status: string | undefined;
  /** The refusing server's own words. */
  readonly diagnostic: string | undefined;
  readonly remoteServer: string | undefined;
  /** When a delayed message will be given up, as the report wrote it. */
  readonly retryUntil: string | undefined;
}

type Fields = Map<string, string>;

const ONCE_PER_RECIPIENT = new Set(['original-recipient', 'final-recipient', 'action', 'status']);

/** One entry for each recipient that the report names; none if the text is no report. */
export function readDeliveryStatus(text: string): DeliveryStatus[] {
  return groupsOf(text).flatMap((fields) => {
    const original = addressOf(fields.get('original-recipient'));
    const address = addressOf(fields.get('final-recipient')) ?? original;
    if (address === undefined) return [];
    return {
      address,
      originalAddress: original?.toLowerCase() === address.toLowerCase() ? undefined : original,
      action: fields
        .get('action')
        ?.match(/[a-z]+/i)?.[0]
        .toLowerCase(),
      status: fields.get('status')?.match(/\d\.\d{1,3}\.\d{1,3}/)?.[0],
      diagnostic: withoutType(fields.get('diagnostic-code')),
      remoteServer: withoutType(fields.get('remote-mta')),
      retryUntil: fields.get('will-retry-until')?.trim(),
    };
  });
}

/** A blank line ends a group (§2.1). So does a repeated field, since some servers leave the line out. */
function groupsOf(text: string): Fields[] {
  let fields: Fields = new Map();
  const groups = [fields];
  let last: string | undefined;
  for (const line of text.replace(/^\ufeff/, '').split(/\r\n?|\n/)) {
    const name = /^([a-z][\w-]*)[ \t]*:/i.exec(line)?.[1]?.toLowerCase();
    const blank = line.trim() === '';
    if (blank ? fields.size > 0 : name && fields.has(name) && ONCE_PER_RECIPIENT.has(name)) {
      fields = new Map();
      groups.push(fields);
      last = undefined;
    }
    if (name) {
      fields.set(name, line.slice(line.indexOf(':') + 1).trim());
      last = name;
    } else if (last) {
      // The later lines of an SMTP reply are not always indented.
      fields.set(last, `${fields.get(last)} ${line.trim()}`);
    }
  }
  return groups;
}

/** Values start with their type, as in `smtp; 550 No such user` (§2.1.2). */
function withoutType(value: string | undefined): string | undefined {
  return value?.trim().replace(/^[a-z][\w-]*\s*;\s*/i, '') || undefined;
}

function addressOf(value: string | undefined): string | undefined {
  const address = withoutType(value)?.replace(/^<(.*)>$/, '$1');
  if (!/^\s*utf-8\s*;/i.test(value ?? '')) return address;
  // RFC 6533 §3 writes a character as \x{HEX} where the report must be ASCII.
  return address?.replace(/\\x\{(10[\da-f]{4}|[\da-f]{2,5})\}/gi, (_, hex: string) =>
    String.fromCodePoint(parseInt(hex, 16)),
  );
}
