import fc from "fast-check";
import { expect, it } from "vitest";
import { atOnce } from "./give-way.ts";
import { isOverlap, mergeTexts } from "./merge.ts";

const merge = (base: string, yours: string, theirs: string) => atOnce(mergeTexts({ base, yours, theirs }));

it.each([
  ["two neighbouring lines", "a\nb\n", "A\nb\n", "a\nB\n", "A\nB\n"],
  ["an edit and a deletion beside it", "a\nb\nc\n", "A\nb\nc\n", "a\nc\n", "A\nc\n"],
  ["an edit and new lines around it", "a\n", "A\n", "x\na\ny\n", "x\nA\ny\n"],
  ["two paragraphs deleted side by side", "a\n\nb\n\nc\n", "b\n\nc\n", "a\n\nc\n", "c\n"],
  ["an edit of an unended last line and a line after it", "a\nb", "a\nB", "a\nb\nc", "a\nB\nc"],
  ["an edit of an unended last line and its newline", "a\nb", "a\nB", "a\nb\n", "a\nB\n"],
])("merges %s", (_, base, yours, theirs, merged) => {
  expect([merge(base, yours, theirs), merge(base, theirs, yours)]).toEqual([[merged], [merged]]);
});

it("leaves out of an overlap what both sides have, also an unended last line", () => {
  expect(merge("a\nb", "a\nb\nc", "a\nb\nd")).toEqual(["a\nb\n", { base: "", yours: "c", theirs: "d" }]);
  expect(merge("a\n", "a\nx\nc\ny\n", "a\nx\nd\ny\n")).toEqual([
    "a\nx\n",
    { base: "", yours: "c\n", theirs: "d\n" },
    "y\n",
  ]);
});

it("does not apply twice an edit that both sides made, one of them as part of a larger one", () => {
  expect(merge("a\n", "A\nx\n", "a\nx\n")).toEqual([{ base: "a\n", yours: "A\n", theirs: "a\n" }, "x\n"]);
  expect(merge("x\na\na\n", "x\na\n", "X\na\n").some(isOverlap)).toBe(true);
});

// What one side does at each line of the base: adds a line before it, and keeps, rewrites or removes it.
const LINES = 8;
const step = fc.record({
  adds: fc.nat(5).map((n) => n === 0),
  does: fc.constantFrom("keep", "keep", "keep", "keep", "rewrite", "remove"),
});
const plan = fc.array(step, { minLength: LINES, maxLength: LINES });
const BASE = Array.from({ length: LINES }, (_, n) => `base ${n}`);
const linesAt = ({ adds, does }, n: number, tag: string) => [
  ...(adds ? [`${tag} before ${n}`] : []),
  ...{ keep: [BASE[n]], rewrite: [`${tag} ${n}`], remove: [] }[does],
];
const followed = (steps, tag: string) => steps.flatMap((each, n) => linesAt(each, n, tag));
const textOf = (lines: string[], ended: boolean) =>
  lines.join("\n") + (ended && lines.length > 0 ? "\n" : "");
const seeded = { seed: 20300107, numRuns: 3000 };

it("loses, doubles, joins and reorders no line, whichever way its overlaps are resolved", () => {
  let overlaps = 0;
  const endings = fc.tuple(fc.boolean(), fc.boolean(), fc.boolean());
  const property = fc.property(plan, plan, endings, (own, other, ended) => {
    const sides = { yours: followed(own, "yours"), theirs: followed(other, "theirs") };
    const parts = merge(
      textOf(BASE, ended[0]),
      textOf(sides.yours, ended[1]),
      textOf(sides.theirs, ended[2]),
    );
    overlaps += parts.filter(isOverlap).length;
    const resolved = (choose) =>
      parts
        .map((part) => (isOverlap(part) ? choose(part) : part))
        .join("")
        .split("\n")
        .filter(Boolean);
    const both = resolved(({ yours, theirs }) => `${yours}\n${theirs}`);
    const keptByBoth = BASE.filter((line) => sides.yours.includes(line) && sides.theirs.includes(line));

    for (const side of ["yours", "theirs"]) {
      const result = resolved((part) => part[side]);
      const owed = sides[side].filter((line) => line.startsWith(side) || keptByBoth.includes(line));
      expect(result.filter((line) => owed.includes(line))).toEqual(owed);
      expect(result.filter((line) => line.startsWith("base") && !sides[side].includes(line))).toEqual([]);
      expect(owed.filter((line) => !both.includes(line))).toEqual([]);
    }
    expect(both).toEqual([...new Set(both)]);
    expect(both.filter((line) => !sides.yours.includes(line) && !sides.theirs.includes(line))).toEqual([]);
  });
  fc.assert(property, seeded);
  expect(overlaps).toBeGreaterThan(100);
});

it("merges any rewrites and removals of different lines", () => {
  const owners = fc.array(fc.constantFrom("yours", "theirs"), { minLength: LINES, maxLength: LINES });
  const property = fc.property(plan, owners, (steps, owner) => {
    const made = (...sides: string[]) =>
      textOf(
        steps.flatMap(({ does }, n) =>
          sides.includes(owner[n]) ? linesAt({ adds: false, does }, n, "new") : [BASE[n]],
        ),
        true,
      );
    expect(merge(made(), made("yours"), made("theirs")).join("")).toBe(made("yours", "theirs"));
  });
  fc.assert(property, seeded);
});
