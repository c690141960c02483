import { refuse } from "@dugout/core/kernel";

/** Parsed, a value takes some fifty times the room of its text, and parsing cannot be paused. No shorter text can hold more. */
export const MAX_JSON_VALUES = 100_000;

const [QUOTE, BACKSLASH, COMMA, LIST, OBJECT] = Buffer.from('"\\,[{');

/** Counts without parsing, and stops at the limit. */
export function hasTooManyValues(json: Buffer): boolean {
  if (json.length <= MAX_JSON_VALUES) return false;
  let [values, inText] = [0, false];
  for (let at = 0; at < json.length; at++) {
    const byte = json[at];
    if (byte === QUOTE) inText = !inText;
    else if (inText) at += Number(byte === BACKSLASH);
    else if ((byte === COMMA || byte === LIST || byte === OBJECT) && ++values > MAX_JSON_VALUES) return true;
  }
  return false;
}

/** The same for a form, whose fields may hold JSON. It counts what is within texts too. */
export function formHasTooManyValues(form: Buffer): boolean {
  let values = 0;
  for (const _ of form.toString("latin1").matchAll(/[,[{&]|%(?:2c|5b|7b)/gi)) {
    if (++values > MAX_JSON_VALUES) return true;
  }
  return false;
}

export function tooManyValues(): never {
  const message = `A request may hold at most ${MAX_JSON_VALUES.toLocaleString("en")} values. Send less at a time.`;
  refuse("TOO_LARGE", message, { limit: MAX_JSON_VALUES });
}
