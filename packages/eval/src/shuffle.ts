import { createHash } from "node:crypto";

/** The same seed gives the same order, and an item's place does not depend on where it stood. */
export function shuffled<T>(items: readonly T[], seed: string, nameOf: (item: T) => string): T[] {
  return items
    .map((item) => ({
      item,
      rank: createHash("sha256")
        .update(`${seed}\n${nameOf(item)}`)
        .digest(),
    }))
    .sort((a, b) => a.rank.compare(b.rank))
    .map(({ item }) => item);
}
