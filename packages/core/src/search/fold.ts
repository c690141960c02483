import type { Work } from "../kernel/index.ts";

/** Accents of Latin, Greek and Cyrillic, the vowel points of Hebrew and Arabic, and what cannot be seen. */
const IGNORED =
  /[\u0300-\u036f]|[\u0591-\u05bd]|[\u05c1\u05c2]|[\u064b-\u065f]|\u0640|\p{Default_Ignorable_Code_Point}/gu;
/** Signs, and the letters of scripts that leave no spaces between words or join particles to them. */
const STANDS_ALONE =
  /[^\p{L}\p{N}\p{M}\s]|[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}]/gu;

/**
 * Text as it is compared: without case, accents or curled quotes, and with one space around every word. A Chinese character
 * becomes a word of its own, so that the trigram index can find a word of one or two.
 */
export function fold(text: string): string {
  // Through upper case, ß meets ss and ı meets i.
  const plain = normalized(text, "NFKD").replace(IGNORED, "").toLowerCase().toUpperCase().toLowerCase();
  const typed = plain.replace(/[‘’‚]/g, "'").replace(/[“”„]/g, '"').replace(/[‐–—]/g, "-");
  const spaced = normalized(typed, "NFC").replaceAll("ς", "σ").replace(STANDS_ALONE, " $& ");
  return ` ${spaced} `.replace(/\s{2,}|[^\S ]/g, " ");
}

const PIECE = 16_384;
/** Folding carries nothing over from before one of these, and puts a space there in any case. */
const BOUNDARY = /[ \n,.，。]/g;

/** Cuts a text into pieces that fold, one by one, to the same words. */
export function* piecesOf(text: string): Generator<{ from: number; piece: string }> {
  for (let from = 0; from < text.length; ) {
    BOUNDARY.lastIndex = from + PIECE;
    const to = BOUNDARY.exec(text)?.index ?? text.length;
    yield { from, piece: text.slice(from, to) };
    from = to;
  }
}

/** `fold`, for a text that may have a megabyte. */
export function* foldLong(text: string): Work<string> {
  let folded = " ";
  for (const { piece } of piecesOf(text)) {
    folded += fold(piece).slice(1);
    yield;
  }
  return folded;
}

/** Normalizing sorts the marks on each letter in quadratic time, and no language has more than a few. */
function normalized(text: string, form: "NFKD" | "NFC"): string {
  return text.replace(/([\uff9e\uff9f\p{M}]{16})[\uff9e\uff9f\p{M}]+/gu, "$1").normalize(form);
}

/** Without what a sentence puts around a word. The signs of `c++`, `c#` and `.env` stay. */
export function withoutPunctuation(word: string): string {
  return word.replace(/^[([{'‘’¿¡,;:…–—]+|[()[\]{}'‘’.,;:!?！？…–—]+$/g, "");
}

/** What a folded text must hold to match: each word, or phrase in quotes, of the search. Longest first. */
export function searchTerms(search: string): string[] {
  const parts = [...search.replace(/[“”„«»「」]/g, '"').matchAll(/"([^"]+)"|[^\s"，、。]+/g)];
  const given = parts.map(([word, phrase]) => phrase ?? word);
  const bare = parts.map(([word, phrase]) => phrase ?? withoutPunctuation(word)).filter(Boolean);
  const terms = (bare.length > 0 ? bare : given).map((each) => fold(each).trim());
  // One or two letters are inside too many words to mean anything there, so they must begin one.
  const anchored = terms.filter(Boolean).map((term) => (/[\p{L}\p{N}]{3}/u.test(term) ? term : ` ${term}`));
  return [...new Set(anchored)].sort((a, b) => b.length - a.length);
}
