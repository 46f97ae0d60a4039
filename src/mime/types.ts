/** One mailbox from an address header. Groups are flattened into their members. */
export interface Address {
  /** The decoded display name, or '' where there is none. */
  readonly name: string;
  /** `local@domain` as written; only the local part if the sender gave no domain. */
  readonly address: string;
}

/** The decoded headers that identify a message (RFC 9051 §7.5.2). Message ids keep their angle brackets. */
export interface Envelope {
  readonly date: Date | undefined;
  readonly subject: string;
  readonly from: readonly Address[];
  readonly replyTo: readonly Address[];
  readonly to: readonly Address[];
  readonly cc: readonly Address[];
  readonly bcc: readonly Address[];
  readonly messageId: string | undefined;
  readonly inReplyTo: readonly string[];
}

/** A node of a message's MIME tree, whether a server described it or the bytes were parsed here. */
export interface Part {
  /**
   * The IMAP section number (RFC 9051 §6.4.5), such as `2.1`. A multipart that is a message's whole body has
   * no number of its own: it carries its message's, which is '' at the top.
   */
  readonly id: string;
  /** Lower case, such as `text/plain`. */
  readonly type: string;
  /** Content-Type parameters by lower-case name, with RFC 2231 and RFC 2047 undone. */
  readonly parameters: ReadonlyMap<string, string>;
  /** The lower-case transfer encoding. */
  readonly encoding: string;
  /** Bytes before transfer decoding. Servers may estimate it or leave it out. */
  readonly size: number | undefined;
  readonly disposition: 'inline' | 'attachment' | undefined;
  readonly filename: string | undefined;
  /** Without angle brackets. */
  readonly contentId: string | undefined;
  /** A multipart's parts, or the one body of an enclosed message where that is known. */
  readonly children: readonly Part[];
  /** The headers of an enclosed message, where they are known. */
  readonly envelope?: Envelope;
}

/** Undoes a transfer encoding piece by piece. The result is the same wherever the pieces are cut. */
export interface TransferDecoder {
  update(chunk: Uint8Array): Buffer;
  /** Whatever was held back in case more followed. Call it once, and only if the content is complete. */
  end(): Buffer;
}
