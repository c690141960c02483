import { trigramsOf, wordsOf } from "../../lessons/likeness.ts";

/** Only this much of a description is compared. */
export const DESCRIPTION_CHARACTERS = 2000;
/** In letters. Two descriptions that say "see the title" are not the same work. */
const SHORTEST_DESCRIPTION = 30;
/** Long texts in one language share most letter triples, so descriptions are cut into longer pieces. */
const SHINGLE = 6;
const HASHES_IN_A_KEY = 4;

/**
 * `keys` is the number of MinHash bands. Two texts that overlap by s share one with a chance of 1 - (1 - s⁴)^keys:
 * for titles 96% at the threshold, 99.8% at 0.75 and 2.5% at 0.2.
 */
const parts = {
  title: { threshold: 0.65, keys: 16 },
  description: { threshold: 0.7, keys: 12 },
} as const;

type Part = keyof typeof parts;
const partNames = Object.keys(parts) as Part[];

/** The hashes of each part's pieces, in order and without repeats. */
export type Features = Record<Part, Int32Array>;

export function featuresOf({ title, description }: Record<Part, string>): Features {
  const letters = wordsOf(description).join("");
  const count = letters.length < SHORTEST_DESCRIPTION ? 0 : letters.length - SHINGLE + 1;
  const shingles = new Int32Array(count).map((_, start) => hashText(letters, start, start + SHINGLE));
  const trigrams = Int32Array.from(trigramsOf(wordsOf(title)), (trigram) => hashText(trigram));
  return { title: distinct(trigrams), description: distinct(shingles) };
}

function distinct(hashes: Int32Array): Int32Array {
  return hashes.sort().filter((hash, index) => hash !== hashes[index - 1]);
}

/** From 0 to 1: what two parts share, of all that they hold. */
function overlap(a: Int32Array, b: Int32Array): number {
  let [shared, next] = [0, 0];
  for (const hash of a) {
    while (next < b.length && (b[next] as number) < hash) next++;
    if (b[next] === hash) shared++;
  }
  return shared === 0 ? 0 : shared / (a.length + b.length - shared);
}

export function lookAlike(a: Features, b: Features): boolean {
  return partNames.some((part) => overlap(a[part], b[part]) >= parts[part].threshold);
}

/** Whole numbers of 52 bits, of which tasks of one project that look alike almost always share one. */
export function keysOf(projectId: string, features: Features): number[] {
  return partNames.flatMap((part) => {
    const hashes = features[part];
    if (hashes.length === 0) return [];
    const salt = hashText(projectId + part);
    return Array.from({ length: parts[part].keys }, (_, band) => {
      let [high, low] = [salt, band];
      for (let row = 0; row < HASHES_IN_A_KEY; row++) {
        const least = leastUnder(scramble(band * HASHES_IN_A_KEY + row + 1), hashes);
        [high, low] = [scramble(high ^ least), scramble(low + least + high)];
      }
      return (high >>> 12) * 2 ** 32 + (low >>> 0);
    });
  });
}

function leastUnder(seed: number, hashes: Int32Array): number {
  let least = 2 ** 31 - 1;
  for (const hash of hashes) least = Math.min(least, scramble(hash ^ seed));
  return least;
}

/** FNV-1a. Keys are stored, so neither hash may change. */
function hashText(text: string, start = 0, end: number = text.length): number {
  let hash = 0x811c9dc5 | 0;
  for (let index = start; index < end; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash;
}

/** MurmurHash3's finalizer. */
function scramble(value: number): number {
  const first = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return second ^ (second >>> 16);
}
