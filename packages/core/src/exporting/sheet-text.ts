const MONTH =
  "(jan|feb|mar|apr|may|jun|jul|aug|sept?|oct|nov|dec|january|february|march|april|june|july|august|september|october|november|december)";
/** What a spreadsheet would not leave as it is. */
const NOT_TEXT = [
  /^\s*[=+\-@＝＋－＠]|^[\t\r]/,
  // A number, an amount, a date or a time, which may lose its zeros or its last digits.
  /^[\s$€£(]*[.,]?\d[\d\s.,:/-]*(e[+-]?\d+|[%)$€£]|[ap]m)?\s*$/i,
  new RegExp(`^\\s*(\\d+[ /-]?${MONTH}([ /-]?\\d+)?|${MONTH}[ /-]?\\d+(,? \\d+)?|true|false)\\s*$`, "i"),
];

function needsGuard(text: string): boolean {
  return NOT_TEXT.some((pattern) => pattern.test(text.slice(0, 200)));
}

/** With an apostrophe first, where a spreadsheet would otherwise take it for a formula, a number or a date. */
export function asText(text: string): string {
  return needsGuard(text) ? `'${text}` : text;
}

/** Without that apostrophe. Linear also puts one before a quotation's `>`. */
export function fromText(cell: string): string {
  return cell[0] === "'" && (cell[1] === ">" || needsGuard(cell.slice(1))) ? cell.slice(1) : cell;
}
