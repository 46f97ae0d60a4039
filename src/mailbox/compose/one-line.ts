/** A stranger's subject or name, made fit for a header of ours. An encoded word can hold any character. */
export function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029]+/gu, ' ').trim();
}
