import { createHmac } from "node:crypto";
import { type Core, keyFor } from "../../kernel/index.ts";

export const ERASED = "[deleted]";

const SHORTEST_SECRET = 6;
/** From this length on, a word needs no digit to be taken for a password. */
const LONG_WORD = 20;
const SHORTEST_LINE = 8;
const MOST_TRACES = 2000;

const BETWEEN_WORDS = /\\[nrt]|[\s"'`\\<>()[\]{},;]/;
const BETWEEN_LINES = /\\n|[\n"\\]/;
/** Tasks' keys, ids and dates name things, and every log has them. */
const NAME = /^([A-Z][A-Z\d]*-\d+|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}|\d{4}-\d\d-\d\d(T.*)?)$/;

/** The words that could be a password or a key, also where they are part of `user:word@host` or `NAME=word`. */
export function secretLikeWords(text: string): string[] {
  const words = text
    .split(BETWEEN_WORDS)
    .flatMap((word) => [word, ...word.split(/[=:@/?&]/)])
    .map((word) => word.replace(/^[*_]{1,3}|[*_.:!?]{1,4}$/g, ""));
  return [...new Set(words)].filter(
    (word) =>
      word.length >= SHORTEST_SECRET &&
      !NAME.test(word) &&
      ((/\d/.test(word) && /\p{L}/u.test(word)) || (word.length >= LONG_WORD && /^[!-.0-~]+$/.test(word))),
  );
}

function piecesOf(text: string): string[] {
  const lines = text.split(BETWEEN_LINES).map((line) => line.trim());
  return [...secretLikeWords(text), ...lines.filter(({ length }) => length >= SHORTEST_LINE)];
}

function tracer(core: Core): (piece: string) => string {
  const key = keyFor(core, "deleted comments");
  return (piece) => createHmac("sha256", key).update(piece).digest("base64").slice(0, 12);
}

/**
 * A running agent still knows a deleted comment, and may repeat it. By these keyed hashes of its lines and its
 * password-like words, that can be noticed without keeping the text.
 */
export function tracesOf(core: Core, texts: string[]): string[] {
  const pieces = [...texts.flatMap(secretLikeWords), ...texts.flatMap(piecesOf)];
  return [...new Set(pieces)].slice(0, MOST_TRACES).map(tracer(core));
}

export function withoutTraced(core: Core, traces: string[], text: string): string {
  if (traces.length === 0) return text;
  const [known, traceOf] = [new Set(traces), tracer(core)];
  return piecesOf(text)
    .filter((piece) => known.has(traceOf(piece)))
    .sort((a, b) => b.length - a.length)
    .reduce((rest, piece) => rest.replaceAll(piece, ERASED), text);
}
