/** Control characters, and those that reorder the text around them. */
const unsafe = /[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Text that somebody else wrote, made unable to drive a terminal. Lines and tabs stay. */
export function printable(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(unsafe, "\ufffd");
}

/** The same, for one cell of a table or one field of a line. */
export function oneLine(text: string): string {
  return printable(text).replace(/[\t\n\u2028\u2029]+/g, " ");
}

/** JSON leaves some control characters bare. Escaped, they mean the same to a parser and nothing to a terminal. */
export function printableJson(value: unknown, indent = 2): string {
  return JSON.stringify(value, null, indent).replace(
    unsafe,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}
