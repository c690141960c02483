import fc from "fast-check";
import { expect, it } from "vitest";
import { parseRule, printRule } from "./rule-file.ts";

const piece = fc.constantFrom(
  "---",
  "\n",
  "...",
  ": ",
  "# ",
  '"',
  "'",
  "[",
  "&a ",
  "*a",
  "é",
  "null",
  "~",
  " ",
  "tasks: [A-1]",
  "\\",
  "|",
  "\t",
);
const words = fc
  .array(piece, { minLength: 1 })
  .map((pieces) =>
    pieces
      .join("")
      .replace(/[ \t]+$/gm, "")
      .trim(),
  )
  .filter(Boolean);
const key = fc.integer({ min: 1, max: 999 }).map((number) => `WEB-${number}`);

it("reads back any rule that it prints", () => {
  const rule = fc.record({
    text: words,
    tasks: fc.uniqueArray(key),
    cost: fc.option(words),
    marked: fc.option(key),
  });
  fc.assert(
    fc.property(rule, (given) => void expect(parseRule("a.md", printRule(given))).toEqual({ ...given })),
    { seed: 20300107, numRuns: 1000 },
  );
});

it.each([
  ["spaces at the ends of lines", "--- \ntasks: [WEB-1] \n--- \nOne. \nTwo. \n"],
  ["no-break spaces in the front matter", "---\ntasks:\u00A0[WEB-1]\n---\nOne.\nTwo.\n"],
  ["carriage returns alone", "---\rtasks:\r  - web-1\rcost: null\r---\rOne.\rTwo.\r"],
])("reads a rule with %s as a clean one", (_, content) => {
  expect(parseRule("a.md", content)).toEqual({
    text: "One.\nTwo.",
    tasks: ["WEB-1"],
    cost: null,
    marked: null,
  });
});
