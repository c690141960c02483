import { ERASED, secretLikeWords } from "./traces.ts";

/** A stretch this long that two texts share is a copy, and no coincidence. */
const STRETCH = 32;
/** Every such stretch holds one whole block, so only blocks need to be listed. */
const BLOCK = STRETCH / 2;
const PLACES_OF_A_BLOCK = 4;
const SHORTEST_LINE = 12;
/** A shorter comment, such as "Yes", is a copy only where it stands alone. */
const SHORTEST_TEXT = 8;
const HEAD = 6;

/** Text without what copying changes, and where each of its characters came from. */
interface Bare {
  text: string;
  starts: number[];
  ends: number[];
}

const PIECE = /\\+(?:u([\da-fA-F]{4})|[nrtbf])?|&(?:amp;)*(amp|lt|gt);|./gs;
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">" };
const DROPPED = /[\s\p{Cc}"\\>]/u;

/** Dugout's copies are quoted, escaped for JSON or Slack, put on one line and cut short. All of them are alike when bare. */
function bare(original: string): Bare {
  const [characters, starts, ends] = [[] as string[], [] as number[], [] as number[]];
  for (const { 0: piece, 1: code, 2: entity, index } of original.matchAll(PIECE)) {
    const character = code
      ? String.fromCharCode(Number.parseInt(code, 16))
      : (ENTITIES[entity ?? ""] ?? piece);
    if (character.length > 1 || DROPPED.test(character)) continue;
    characters.push(character);
    starts.push(index);
    ends.push(index + piece.length);
  }
  return { text: characters.join(""), starts, ends };
}

type Span = [from: number, to: number];

/**
 * Returns the function that takes out of a text whatever it has from one of `texts`: the whole, a line, a long
 * stretch, or a word that could be a password.
 */
export function eraserOf(texts: string[]): (text: string) => string {
  const sources = [...new Set(texts.map((text) => bare(text).text))].filter(Boolean);
  const findStretches = stretchFinder(sources);
  const findPhrases = phraseFinder([
    ...sources.filter(({ length }) => length >= SHORTEST_TEXT),
    ...texts
      .flatMap((text) => text.split("\n"))
      .map((line) => bare(line).text)
      .filter(({ length }) => length >= SHORTEST_LINE),
    ...texts.flatMap(secretLikeWords).map((word) => bare(word).text),
  ]);
  const tiny = sources.filter(({ length }) => length < SHORTEST_TEXT);

  return (original) => {
    const { text, starts, ends } = bare(original);
    const inOriginal = ([from, to]: Span): Span => [starts[from] as number, ends[to - 1] as number];
    const spans = [
      ...[...findStretches(text), ...findPhrases(text)].map(inOriginal),
      ...tiny
        .flatMap((source) => occurrences(text, source))
        .map(inOriginal)
        .filter((span) => standsAlone(original, span)),
    ];
    let [erased, done] = ["", 0];
    for (const [from, to] of spans.sort((a, b) => a[0] - b[0])) {
      if (from >= done) erased += original.slice(done, from) + ERASED;
      done = Math.max(done, to);
    }
    // A stretch may end between the two halves of an emoji.
    return spans.length > 0 ? (erased + original.slice(done)).toWellFormed() : original;
  };
}

function stretchFinder(sources: string[]): (text: string) => Span[] {
  const blocks = new Map<string, { source: string; at: number }[]>();
  for (const source of sources) {
    for (let at = 0; at + BLOCK <= source.length; at += BLOCK) {
      const block = source.slice(at, at + BLOCK);
      const places = blocks.get(block) ?? [];
      if (places.length < PLACES_OF_A_BLOCK) blocks.set(block, [...places, { source, at }]);
    }
  }
  return (text) => {
    const spans: Span[] = [];
    for (let here = 0; here + BLOCK <= text.length; here++) {
      let next = here;
      for (const { source, at } of blocks.get(text.slice(here, here + BLOCK)) ?? []) {
        const shared = (place: number): boolean =>
          text[place] !== undefined && text[place] === source[at + place - here];
        let [from, to] = [here, here + BLOCK];
        while (shared(from - 1)) from--;
        while (shared(to)) to++;
        if (to - from < STRETCH) continue;
        spans.push([from, to]);
        next = Math.max(next, to - BLOCK);
      }
      here = next;
    }
    return spans;
  };
}

/** For what is too short to be found as a stretch. A pasted log has thousands of such lines. */
function phraseFinder(given: string[]): (text: string) => Span[] {
  const phrases = new Set(given.filter(({ length }) => length >= HEAD && length < STRETCH));
  const lengths = new Map<string, Set<number>>();
  for (const phrase of phrases) {
    const head = phrase.slice(0, HEAD);
    lengths.set(head, (lengths.get(head) ?? new Set<number>()).add(phrase.length));
  }
  return (text) => {
    const spans: Span[] = [];
    for (let here = 0; phrases.size > 0 && here + HEAD <= text.length; here++) {
      for (const length of lengths.get(text.slice(here, here + HEAD)) ?? []) {
        if (here + length <= text.length && phrases.has(text.slice(here, here + length)))
          spans.push([here, here + length]);
      }
    }
    return spans;
  };
}

function occurrences(text: string, part: string): Span[] {
  const spans: Span[] = [];
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1))
    spans.push([at, at + part.length]);
  return spans;
}

/** As a whole line, or as a whole string of JSON. */
function standsAlone(text: string, [from, to]: Span): boolean {
  return (
    /(^|["\n]|\\n)[ >]*$/.test(text.slice(Math.max(0, from - 8), from)) &&
    /^ *($|["\\\r\n])/.test(text.slice(to, to + 8))
  );
}
