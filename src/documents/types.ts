export type DocumentFormat = 'pdf' | 'docx' | 'xlsx' | 'pptx' | 'odt' | 'ods' | 'odp';

export interface Section {
  readonly kind: 'page' | 'sheet' | 'slide' | 'body';
  /** From 1, in the document's own order. */
  readonly number: number;
  /** A sheet's name. */
  readonly name?: string;
  /** Set on a sheet or slide that its author hid. */
  readonly hidden?: true;
  readonly text: string;
  /** A slide's speaker notes. */
  readonly notes?: string;
}

export interface DocumentText {
  readonly format: DocumentFormat;
  readonly sections: readonly Section[];
  /** The document goes on past the last section's text. */
  readonly cut: boolean;
  /** PDF pages that are blank or only pictures. Their sections are there, and empty. */
  readonly pagesWithoutText: readonly number[];
}

export interface ReadOptions {
  readonly signal?: AbortSignal | undefined;
  /** The reader's IANA time zone. */
  readonly timezone: string;
}

/** `local` is `YYYY-MM-DD HH:MM`, and `date` is `YYYY-MM-DD`. */
export type EventTime =
  /** `local` is in the reader's time zone; `zone` is the one that the event named, if any. */
  | { readonly kind: 'instant'; readonly instant: Date; readonly local: string; readonly zone?: string }
  /** All day. As an end, this is the event's last day, not the day after it. */
  | { readonly kind: 'date'; readonly date: string }
  /** The same time on the clock wherever the reader is. */
  | { readonly kind: 'floating'; readonly local: string }
  /** A time in a zone that the calendar does not define and that has no known name. */
  | { readonly kind: 'unknown-zone'; readonly local: string; readonly zone: string };

export interface Participant {
  readonly name: string | undefined;
  readonly address: string;
}

export interface Attendee extends Participant {
  /** PARTSTAT in upper case: `NEEDS-ACTION`, `ACCEPTED`, `DECLINED`, `TENTATIVE`, `DELEGATED`. */
  readonly status: string;
  readonly optional: boolean;
}

export interface Recurrence {
  /** RRULE values, such as `FREQ=WEEKLY;COUNT=10;BYDAY=TU`. */
  readonly rules: readonly string[];
  readonly added: readonly EventTime[];
  readonly excluded: readonly EventTime[];
}

export interface CalendarEvent {
  readonly summary: string | undefined;
  readonly organizer: Participant | undefined;
  readonly attendees: readonly Attendee[];
  readonly start: EventTime | undefined;
  readonly end: EventTime | undefined;
  readonly location: string | undefined;
  readonly recurrence: Recurrence | undefined;
  /** Set when this is about one occurrence of a series: the time at which the series has it. */
  readonly occurrence: EventTime | undefined;
  /** In upper case: `CONFIRMED`, `TENTATIVE`, `CANCELLED`. */
  readonly status: string | undefined;
  readonly description: string | undefined;
  /** What an attendee wrote with a reply. */
  readonly comment: string | undefined;
}

export interface Calendar {
  /** In upper case: `REQUEST`, `REPLY`, `CANCEL`, `PUBLISH` and the like (RFC 5546 §1.4). */
  readonly method: string | undefined;
  readonly events: readonly CalendarEvent[];
  /** There are more events than these. */
  readonly cut: boolean;
}
