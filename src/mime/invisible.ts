const LINE_SEPARATOR = /\r\n?|[\v\f\u0085\u2028\u2029]/g;

/** Removing what stands between two lone halves would otherwise join them into a new character. */
const LONE_SURROGATE = /\p{Surrogate}/gu;

/** Controls, annotation marks, and all that Unicode draws as nothing (UAX #44, Default_Ignorable_Code_Point). */
const INVISIBLE_RUN = /[\0-\x08\x0e-\x1f\x7f-\x9f\ufff9-\ufffb\p{Default_Ignorable_Code_Point}]+/gu;

const JOINING_SCRIPT = `Arabic Syriac Nko Mongolian Devanagari Bengali Gurmukhi Gujarati Oriya Tamil Telugu
  Kannada Malayalam Sinhala Tibetan Myanmar Khmer`
  .split(/\s+/)
  .map((script) => String.raw`\p{Script_Extensions=${script}}`)
  .join('');

/** The places where an invisible character changes how its neighbours are drawn. */
const NEEDED = new RegExp(
  [
    // UTS #51: emoji sequences, presentation selectors and keycaps.
    String.raw`(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}])\ufe0f?\u200d(?=\p{Extended_Pictographic})`,
    String.raw`(?<=\p{Extended_Pictographic})[\ufe0e\ufe0f]`,
    String.raw`(?<=[#*0-9])\ufe0f(?=\u20e3)`,
    // UTS #37: the variant of an ideograph, as in Japanese family names.
    String.raw`(?<=\p{Ideographic})[\ufe00-\ufe02\u{e0100}-\u{e011f}]`,
    String.raw`(?<=\p{Script=Mongolian})[\u180b-\u180f]`,
    String.raw`(?<=[${JOINING_SCRIPT}])[\u200c\u200d]`,
  ].join('|'),
  'uy',
);

/**
 * Removes the characters that a person cannot see but a model reads. A joiner or variation selector stays
 * where its script needs it, one at a time, since a run of them can spell out a message. Every kind of line
 * separator becomes `\n`.
 */
export function removeInvisible(text: string): string {
  const whole = text.replace(LONE_SURROGATE, '\ufffd').replace(LINE_SEPARATOR, '\n');
  return whole.replace(INVISIBLE_RUN, (_run, offset: number) => {
    NEEDED.lastIndex = offset;
    return NEEDED.exec(whole)?.[0] ?? '';
  });
}
