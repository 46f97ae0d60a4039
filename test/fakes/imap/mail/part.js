const DEPTH_LIMIT = 100;

/** A MIME entity (RFC 2045, 2046) over a byte string with CRLF line ends. */
export class Part {
  children = [];
  /** The enclosed message of a message/rfc822 part. */
  message;

  constructor(bytes, depth = 0, defaultType = 'text/plain') {
    const split = headerLength(bytes);
    this.bytes = bytes;
    this.head = bytes.slice(0, split);
    this.body = bytes.slice(split);
    this.fields = parseFields(this.head);
    const { value, parameters } = parseParameterized(this.header('content-type') ?? '');
    [this.type, this.subtype] = (/^[^/]+\/[^/]+$/.test(value) ? value : defaultType).split('/');
    this.parameters = parameters;
    if (this.is('multipart') || this.is('message', 'rfc822')) this.#descend(depth + 1);
  }

  is(type, subtype) {
    return this.type.toLowerCase() === type && (!subtype || this.subtype.toLowerCase() === subtype);
  }

  headers(name) {
    return this.fields.filter((field) => field.name === name).map((field) => field.value);
  }

  header(name) {
    return this.fields.find((field) => field.name === name)?.value;
  }

  parameter(name) {
    return this.parameters.find(([key]) => key.toLowerCase() === name)?.[1];
  }

  get encoding() {
    return parseParameterized(this.header('content-transfer-encoding') ?? '').value || '7bit';
  }

  #descend(depth) {
    if (depth >= DEPTH_LIMIT) {
      [this.type, this.subtype] = ['application', 'octet-stream'];
    } else if (this.is('message')) {
      this.message = new Part(this.body, depth);
    } else {
      const childType = this.is('multipart', 'digest') ? 'message/rfc822' : 'text/plain';
      const pieces = splitMultipart(this.body, this.parameter('boundary'));
      this.children = pieces.map((piece) => new Part(piece, depth, childType));
      // The BODYSTRUCTURE grammar has no way to write a multipart without children.
      if (pieces.length === 0) this.children.push(new Part(''));
    }
  }
}

function headerLength(bytes) {
  if (bytes.startsWith('\r\n')) return 2;
  const blankLine = bytes.indexOf('\r\n\r\n');
  return blankLine < 0 ? bytes.length : blankLine + 4;
}

function parseFields(head) {
  return head.split(/(?<=\r\n)(?![ \t])/).flatMap((bytes) => {
    const colon = bytes.indexOf(':');
    if (colon < 0) return [];
    const value = bytes.slice(colon + 1).replaceAll('\r\n', '');
    return [
      { name: bytes.slice(0, colon).trimEnd().toLowerCase(), value: value.replace(/^[ \t]+/, ''), bytes },
    ];
  });
}

function splitMultipart(body, boundary) {
  if (boundary === undefined) return [];
  const marker = `--${boundary}`;
  const lineRest = /(--)?[ \t]*(?:\r\n|$)/y;
  const pieces = [];
  let start;
  for (let at = body.indexOf(marker); at >= 0; at = body.indexOf(marker, at + 1)) {
    lineRest.lastIndex = at + marker.length;
    const rest = (at === 0 || body[at - 1] === '\n') && lineRest.exec(body);
    if (!rest) continue;
    if (start !== undefined) pieces.push(body.slice(start, at - 2));
    if (rest[1]) return pieces;
    start = lineRest.lastIndex;
  }
  return start === undefined ? pieces : [...pieces, body.slice(start)];
}

export const unquote = (quoted) => quoted.replace(/^"|"$/g, '').replace(/\\(.)/g, '$1');

/** A field such as Content-Type, as its value and `[name, value]` pairs. RFC 2231 pieces stay apart. */
export function parseParameterized(field) {
  const uncommented = field.replace(/("(?:[^"\\]|\\.)*")|\([^()]*\)/g, '$1');
  const [value] = uncommented.split(';', 1);
  const pairs = uncommented.matchAll(/;[ \t]*([^ \t=;]+)[ \t]*=[ \t]*("(?:[^"\\]|\\.)*"|[^; \t]*)/g);
  return {
    value: value.replace(/[ \t]/g, ''),
    parameters: [...pairs].map(([, name, text]) => [name, text.startsWith('"') ? unquote(text) : text]),
  };
}
