import { expect, it } from "vitest";
import { scoreOf } from "./score.ts";

it("multiplies the two shares, and gives no score from one alone", () => {
  expect(scoreOf({ passed: 17, of: 34 }, { passed: 24, of: 30 }).score).toBe(40);
  expect(scoreOf({ passed: 0, of: 0 }, { passed: 5, of: 5 })).toBeNull();
});

/** The chance of each number of passes. */
function binomial(count: number, rate: number): number[] {
  const chances = [(1 - rate) ** count];
  for (let k = 1; k <= count; k++) chances.push((chances[k - 1] * (count - k + 1) * rate) / (k * (1 - rate)));
  return chances;
}

it.each([
  [34, 30],
  [11, 9],
])("gives an interval that holds the true score about 95 times in 100, with %i and %i threads", (m, n) => {
  const rates = [0.05, 0.3, 0.5, 0.7, 0.95];
  const coverages = rates.flatMap((p) =>
    rates.map((q) => {
      let covered = 0;
      for (const [a, first] of binomial(m, p).entries())
        for (const [b, second] of binomial(n, q).entries()) {
          const [low, high] = scoreOf({ passed: a, of: m }, { passed: b, of: n }).interval;
          if (low <= 100 * p * q && 100 * p * q <= high) covered += first * second;
        }
      return covered;
    }),
  );
  expect(Math.min(...coverages)).toBeGreaterThan(0.92);
  expect(coverages.reduce((sum, each) => sum + each) / coverages.length).toBeLessThan(0.985);
});
