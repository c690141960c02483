import type { Work } from "../kernel/index.ts";
import { fold, piecesOf } from "./fold.ts";

const LENGTH = 200;
const LEAD = 80;
const STEP = 60;

/** One line from the first of the texts that holds the term, around it. Else the start of the first that is not empty. */
export function* excerptAround(texts: string[], term: string): Work<string> {
  const word = term.trim();
  for (const text of texts) {
    const at = yield* positionOf(text, word);
    if (at !== undefined) return cut(text, text.length <= LENGTH ? 0 : Math.max(0, at - LEAD));
  }
  return cut(texts.find((text) => text.trim()) ?? "", 0);
}

function* positionOf(text: string, word: string): Work<number | undefined> {
  const lower = text.toLowerCase();
  if (lower.length === text.length && lower.includes(word)) return lower.indexOf(word);
  const overlap = word.length * 2;
  for (const { from, piece } of piecesOf(text)) {
    const to = from + piece.length;
    if (fold(text.slice(from, to + overlap)).includes(word)) return narrowed(text, word, [from, to], overlap);
    yield;
  }
  return undefined;
}

/** Folding moves every position, so the place is found by halving the stretch that holds it. */
function narrowed(text: string, word: string, [from, to]: [number, number], overlap: number): number {
  while (to - from > STEP) {
    const middle = Math.floor((from + to) / 2);
    if (fold(text.slice(from, middle + overlap)).includes(word)) to = middle;
    else from = middle;
  }
  return to;
}

function cut(text: string, from: number): string {
  const to = from + LENGTH;
  const shown = text
    .slice(from, to)
    .replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, "")
    .replace(/\s+/g, " ");
  return `${from > 0 ? "…" : ""}${shown.trim()}${to < text.length ? "…" : ""}`;
}
