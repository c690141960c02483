import fc from "fast-check";
import { expect, it } from "vitest";
import { featuresOf, keysOf, lookAlike } from "../retrospectives/signals/task-likeness.ts";
import { likenessOf, Passages } from "./likeness.ts";

it.each([
  ["Don't push on Fridays.", "dont  push on FRIDAYS", "COPY"],
  ["Ｒｕｎ `npm test` first！", "run npm-test, first", "COPY"],
  ["Écris les dates en UTC.", "E\u0301cris les dates en utc", "COPY"],
  ["Keep retries < 3.", "Keep retries > 3.", "NEAR"],
  ["Wait 1.5 seconds between retries.", "Wait 15 seconds between retries.", "NEAR"],
  ["Always squash commits before merging.", "Never squash commits before merging.", "NEAR"],
  ["提交代码之前一定要先运行全部的单元测试。", "提交代码之前一定要先运行全部的集成测试。", "NEAR"],
  ["Run the tests before a review.", "Cite the primary source of a figure.", null],
])("%s and %s: %s", (a, b, likeness) => {
  expect(likenessOf(a, b)).toBe(likeness);
});

it("finds a rule in a list and across wrapped lines, but not in part of a sentence", () => {
  const prompt = new Passages(
    "## Steps\n1. Read the brief. Then run\n   the linter on every file.\n2. Never push to main without a review.",
  );
  expect(prompt.match("Then run the linter on every file")?.likeness).toBe("COPY");
  expect(prompt.match("Never push to main without a review!")?.likeness).toBe("COPY");
  expect(prompt.match("Push to main without a review.")?.likeness).toBe("NEAR");
  expect(prompt.match("Write a changelog.")).toBeNull();
});

it("gives nearly all look-alikes a common key, and hardly any other pair or project", () => {
  const word = fc.string({ unit: fc.constantFrom(..."etaoinshrdlucmfw"), minLength: 3, maxLength: 9 });
  const titles = fc.sample(fc.array(word, { minLength: 7, maxLength: 9 }), {
    seed: 3,
    numRuns: 500,
    unbiased: true,
  });
  const features = (words) => featuresOf({ title: words.join(" "), description: "" });
  const meet = (a, b, project = "one") => keysOf("one", a).some((key) => keysOf(project, b).includes(key));
  const alike = titles
    .map((words) => [features(words), features([...words.slice(1), "report"])])
    .filter(([a, b]) => lookAlike(a, b));

  expect(alike.length).toBeGreaterThan(400);
  expect(alike.filter(([a, b]) => meet(a, b)).length / alike.length).toBeGreaterThan(0.98);
  expect(
    titles.slice(1, 100).filter((words, index) => meet(features(words), features(titles[index]))).length,
  ).toBeLessThan(2);
  expect(meet(alike[0][0], alike[0][0], "two")).toBe(false);
});
