import type { DocumentDetail, DocumentFailure } from '../errors.js';

export type Job =
  | { readonly kind: 'document'; readonly bytes: Uint8Array; readonly timezone: string }
  | { readonly kind: 'calendar'; readonly text: string; readonly timezone: string };

export type Answer<Result = unknown> =
  | { readonly result: Result }
  | { readonly reason: DocumentFailure; readonly detail?: DocumentDetail | undefined }
  /** The fault is in the installation, not in the file. */
  | { readonly fault: string };
