import { createPatch } from "diff";
import { expect, it } from "vitest";
import { readHunks, sideOf } from "../src/diff/hunks.ts";
import { withContext } from "../src/review/context.ts";

it("shows or counts each line of a changed file once, under its true numbers, whatever is revealed", () => {
  let seed = 17;
  const below = (limit: number) => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  for (let game = 0; game < 300; game++) {
    const before = Array.from({ length: 5 + below(80) }, (_, at) => `old ${at}`);
    const after = [...before];
    for (let edits = 1 + below(4); edits > 0; edits--)
      after.splice(
        below(after.length + 1),
        below(2),
        ...Array.from({ length: 1 + below(3) }, () => `new ${below(1e6)}`),
      );
    const patch = createPatch("f", `${before.join("\n")}\n`, `${after.join("\n")}\n`, "", "", { context: 3 });
    const revealed = Array.from({ length: below(4) }, () => below(90)).map((from) => ({
      from,
      to: from + below(30),
    }));

    const stretches = withContext(readHunks(patch), after, revealed);
    const numbers = stretches.flatMap(({ hidden, ...hunk }) => [
      ...(hidden ? Array.from({ length: hidden.to - hidden.from + 1 }, (_, at) => hidden.from + at) : []),
      ...sideOf(hunk, "right").map((line) => line.after),
    ]);
    expect(numbers).toEqual(after.map((_, at) => at + 1));
    for (const { hidden, ...hunk } of stretches) {
      expect(revealed.some(({ from, to }) => hidden && from <= hidden.to && hidden.from <= to)).toBe(false);
      for (const line of sideOf(hunk, "left")) expect(line.parts.join("")).toBe(before[line.before - 1]);
      for (const line of sideOf(hunk, "right")) expect(line.parts.join("")).toBe(after[line.after - 1]);
    }
  }
});
