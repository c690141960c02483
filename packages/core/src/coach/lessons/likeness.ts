// These comparisons see only letters, not negation or word order. So a near copy may well mean something else.

/** The share of letter triples that a rule has in common with a near copy. */
const NEAR_COPY = 0.6;
/** A rule is compared with runs of up to this many sentences or lines. */
const MAX_SENTENCES = 12;

export type Likeness = "COPY" | "NEAR";

export interface Match {
  likeness: Likeness;
  /** The part of the text that matched. */
  passage: string;
}

/** Without case and punctuation. Signs such as < and +, and the point in 1.5, carry meaning and stay. */
export function wordsOf(text: string): string[] {
  const plain = text.normalize("NFKC").toLowerCase().replace(/['’]/g, "");
  return plain.match(/(?:[\p{L}\p{N}\p{M}]|(?<=\d)\.(?=\d))+|[<>=+≤≥≠\p{Sc}]/gu) ?? [];
}

/** As pg_trgm makes them: of each word with two spaces before it and one after. */
export function trigramsOf(words: string[]): Set<string> {
  const trigrams = new Set<string>();
  for (const word of words) {
    const padded = `  ${word} `;
    for (let start = 0; start + 3 <= padded.length; start++) trigrams.add(padded.slice(start, start + 3));
  }
  return trigrams;
}

/** From 0 to 1: what two sets share, of all that they hold. */
function overlap(a: Set<string>, b: Set<string>): number {
  let shared = 0;
  for (const item of a) if (b.has(item)) shared++;
  return shared === 0 ? 0 : shared / (a.size + b.size - shared);
}

export function likenessOf(a: string, b: string): Likeness | null {
  const [first, second] = [wordsOf(a), wordsOf(b)];
  if (first.join("") === second.join("")) return "COPY";
  return overlap(trigramsOf(first), trigramsOf(second)) >= NEAR_COPY ? "NEAR" : null;
}

/** English words that can come or go without changing what a rule asks for. */
const FILLER = new Set(
  "a an the you your it its that please always really just also any to is are be".split(" "),
);

/**
 * Whether two texts have the same words in the same order, filler and endings aside. Sharing most letters is not
 * enough, since one word can turn a rule into its opposite.
 */
export function restates(a: string, b: string): boolean {
  return gistOf(a).join(" ") === gistOf(b).join(" ");
}

/** Whether an edit only adds to a rule, and none of what it adds is a denial or an exception. */
export function onlyAddsTo(before: string, after: string): boolean {
  const [kept, added] = [gistOf(before), [] as string[]];
  for (const word of gistOf(after)) {
    if (word === kept[0]) kept.shift();
    else added.push(word);
  }
  return kept.length === 0 && !added.some((word) => DENIALS.has(word));
}

const DENIALS = new Set(gistOf("no not never don't cannot avoid stop without unless except only"));

function gistOf(text: string): string[] {
  return wordsOf(text)
    .filter((word) => !FILLER.has(word))
    .map((word) => word.replace(/(?<=[a-z]{3})(?:ing|ed|es|e|s)$/, ""));
}

/** A text that is searched for the sentence, or run of sentences, most like a rule. */
export class Passages {
  private readonly sentences: { text: string; letters: string; trigrams: Set<string> }[];

  constructor(private readonly text: string) {
    this.sentences = text
      .replace(/^[ \t]*\d+[.)][ \t]/gm, "")
      .split(/\n|(?<=[.!?:;])\s|(?<=[。！？])/)
      .map((sentence) => ({ text: sentence.trim(), words: wordsOf(sentence) }))
      .filter(({ words }) => words.length > 0)
      .map(({ text, words }) => ({ text, letters: words.join(""), trigrams: trigramsOf(words) }));
  }

  match(rule: string): Match | null {
    const words = wordsOf(rule);
    const [wanted, trigrams] = [words.join(""), trigramsOf(words)];
    if (wordsOf(this.text).join("") === wanted) return { likeness: "COPY", passage: this.text };
    let best = { score: 0, start: 0, length: 0 };
    for (let start = 0; start < this.sentences.length; start++) {
      const seen = new Set<string>();
      let [letters, shared] = ["", 0];
      for (const [index, sentence] of this.sentences.slice(start, start + MAX_SENTENCES).entries()) {
        letters += sentence.letters;
        if (letters.length > wanted.length * 2) break;
        if (letters === wanted) return { likeness: "COPY", passage: this.passage(start, index + 1) };
        for (const trigram of sentence.trigrams) {
          if (!seen.has(trigram) && trigrams.has(trigram)) shared++;
          seen.add(trigram);
        }
        const score = shared / (seen.size + trigrams.size - shared);
        if (score > best.score) best = { score, start, length: index + 1 };
      }
    }
    return best.score >= NEAR_COPY
      ? { likeness: "NEAR", passage: this.passage(best.start, best.length) }
      : null;
  }

  private passage(start: number, length: number): string {
    return this.sentences
      .slice(start, start + length)
      .map(({ text }) => text)
      .join(" ");
  }
}
