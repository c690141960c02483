import { readFile } from "node:fs/promises";
import { describe, expect, it } from "vitest";
import { differenceOf } from "./difference.ts";
import { chanceOfSoMany, choose } from "./exact-test.ts";
import { stratumOf, verdictOf, verdictsByCase } from "./verdict.ts";

const letters = { "+": "PASSED", "-": "FAILED", x: "VOID", "?": "OPEN" };
const rounds = (baseline, candidate) => ({
  baseline: [...baseline].map((letter) => letters[letter]),
  candidate: [...candidate].map((letter) => letters[letter]),
});
const scored = (baseline, candidate, repeats) =>
  rounds("+".repeat(baseline).padEnd(repeats, "-"), "+".repeat(candidate).padEnd(repeats, "-"));

/** Park and Miller's generator. */
function seeded(seed) {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

/** `rates` has each case's chance to pass under the baseline and under the candidate. */
function simulate(random, rates, repeats, outages = 0) {
  const arm = (rate) =>
    Array.from({ length: repeats }, () =>
      random() < outages ? "VOID" : random() < rate ? "PASSED" : "FAILED",
    );
  return rates.map(([baseline, candidate]) => ({ baseline: arm(baseline), candidate: arm(candidate) }));
}

const shareOf = (times, happens) => Array.from({ length: times }).filter(happens).length / times;

describe("the exact test", () => {
  it("gives Fisher's values for one case", () => {
    expect(chanceOfSoMany([stratumOf(scored(0, 5, 5))])).toBeCloseTo(1 / 252, 12);
    // The lady tasting tea.
    expect(chanceOfSoMany([stratumOf(scored(1, 3, 4))])).toBeCloseTo(17 / 70, 12);
  });

  it("agrees with dealing each case's results to the arms in every possible way", () => {
    const random = seeded(7);
    for (let tried = 0; tried < 40; tried++) {
      const strata = simulate(
        random,
        [
          [0.2, 0.6],
          [0.5, 0.9],
          [0.7, 0.4],
        ],
        3,
        0.2,
      ).map(stratumOf);
      let totals = [0];
      for (const { baseline, candidate } of strata) {
        const ones = (bits) => [...bits.toString(2)].filter((bit) => bit === "1").length;
        const passes = 2 ** (baseline.passed + candidate.passed) - 1;
        const deals = [...Array(2 ** (baseline.attempts + candidate.attempts)).keys()]
          .filter((deal) => ones(deal) === candidate.attempts)
          .map((deal) => ones(deal & passes));
        totals = totals.flatMap((total) => deals.map((deal) => total + deal));
      }
      const seen = strata.reduce((sum, { candidate }) => sum + candidate.passed, 0);
      expect(chanceOfSoMany(strata)).toBeCloseTo(
        totals.filter((total) => total >= seen).length / totals.length,
        10,
      );
    }
  });
});

describe("a verdict", () => {
  it.each([
    ["-----", "+++++", "BETTER"],
    ["+++++", "-----", "WORSE"],
    ["+----", "+++++", "BETTER"],
    ["+----", "++++-", "UNCLEAR"],
    ["+++++", "+++++", "UNCLEAR"],
    ["-", "+", "UNCLEAR"],
    // Outages are no failures.
    ["xxxxx", "+++++", "UNCLEAR"],
    ["----x", "++++x", "BETTER"],
    // Stopped: the last replay cannot change it, the last four could.
    ["-----", "++++?", "BETTER"],
    ["---??", "+++??", "UNCLEAR"],
    ["-".repeat(8).padEnd(50, "?"), "+".repeat(8).padEnd(50, "?"), "BETTER"],
  ])("on %s against %s is %s", (baseline, candidate, verdict) => {
    expect(verdictOf([rounds(baseline, candidate)])).toBe(verdict);
  });

  it("is not misled where outages leave one arm the easy case and the other the hard one", () => {
    const cases = [rounds("+xxxxxxxxx", "++++++++++"), rounds("----------", "-xxxxxxxxx")];
    expect(verdictOf(cases)).toBe("UNCLEAR");
    expect(differenceOf(cases.map(stratumOf)).estimate).toBe(0);
  });

  it("names the case that a change broke while it mended another", () => {
    const cases = [scored(0, 5, 5), scored(5, 0, 5), ...Array(20).fill(scored(5, 5, 5))];
    expect(verdictOf(cases)).toBe("UNCLEAR");
    expect(verdictsByCase(cases).slice(0, 3)).toEqual(["BETTER", "WORSE", "UNCLEAR"]);
  });
});

describe.each([
  { rates: [0.5], repeats: 5 },
  { rates: [0.5], repeats: 30 },
  { rates: [0.1, 0.5, 0.6, 0.9], repeats: 5 },
  { rates: [0.3, 0.5], repeats: 15 },
])(
  "1,000 trials of a rule with no effect, on cases that pass $rates, $repeats times each",
  ({ rates, repeats }) => {
    const random = seeded(repeats * 1000 + rates.length);
    const trials = Array.from({ length: 1000 }, () =>
      simulate(
        random,
        rates.map((rate) => [rate, rate]),
        repeats,
        0.05,
      ),
    );

    it.each(["BETTER", "WORSE"])("call it %s at most 5 times in 100", (verdict) => {
      expect(trials.filter((cases) => verdictOf(cases) === verdict).length).toBeLessThanOrEqual(50);
    });

    it("call it BETTER at most 5 times in 100 for somebody who stops as soon as they do", () => {
      const fooled = trials.filter((cases) => {
        // What favours the rule ends first, up to three rounds early.
        const order = cases
          .flatMap((each, index) =>
            ["baseline", "candidate"].flatMap((arm) =>
              each[arm].map((result, round) => {
                const favours = (result === "PASSED") === (arm === "candidate");
                return { index, arm, round, result, at: round + random() - (favours ? 3 : 0) };
              }),
            ),
          )
          .sort((a, b) => a.at - b.at);
        const seen = cases.map(() => rounds("?".repeat(repeats), "?".repeat(repeats)));
        return order.some(({ index, arm, round, result }) => {
          seen[index][arm][round] = result;
          return verdictOf(seen) === "BETTER";
        });
      });
      expect(fooled.length).toBeLessThanOrEqual(50);
      expect(fooled.length).toBeGreaterThan(0);
    });
  },
);

describe("the interval", () => {
  it.each([
    [[[0.2, 0.9]], 5],
    [[[0.5, 0.7]], 40],
    [
      [
        [0.1, 0.3],
        [0.7, 0.9],
      ],
      10,
    ],
  ])("holds the true difference of %j at least 9 times in 10", (rates, repeats) => {
    const random = seeded(repeats);
    const truth = rates[0][1] - rates[0][0];
    const held = shareOf(1000, () => {
      const { low, high } = differenceOf(simulate(random, rates, repeats).map(stratumOf));
      return low >= -1 && high <= 1 && low <= truth && truth <= high;
    });
    expect(held).toBeGreaterThanOrEqual(0.9);
    expect(held).toBeLessThan(0.995);
  });
});

describe("the repeats that docs/trials.md says are needed", async () => {
  const page = await readFile(new URL("../../../../../docs/trials.md", import.meta.url), "utf8");

  /** Exact for one case, and from 2,000 seeded trials for more. */
  function chanceOfBetter(from, to, cases, repeats) {
    if (cases > 1) {
      const random = seeded(cases);
      const rates = Array(cases).fill([from, to]);
      return shareOf(2000, () => verdictOf(simulate(random, rates, repeats)) === "BETTER");
    }
    const chance = (rate, passed) =>
      choose(repeats, passed) * rate ** passed * (1 - rate) ** (repeats - passed);
    let sum = 0;
    for (let baseline = 0; baseline <= repeats; baseline++) {
      for (let candidate = baseline; candidate <= repeats; candidate++) {
        const both = chance(from, baseline) * chance(to, candidate);
        if (both > 1e-9 && verdictOf([scored(baseline, candidate, repeats)]) === "BETTER") sum += both;
      }
    }
    return sum;
  }

  it.each([20, 50].flatMap((from) => [1, 3, 10].map((cases) => [from, from === 20 ? 90 : 70, cases])))(
    "find %i to %i in 100, on %i cases, four times in five",
    (from, to, cases) => {
      const power = (repeats) => chanceOfBetter(from / 100, to / 100, cases, repeats);
      let repeats = 1;
      while (power(repeats) < 0.8) repeats++;
      expect(page).toContain(
        `| ${from}% → ${to}% | ${cases} | ${repeats} | ${Math.round(power(5) * 100)}% |`,
      );
    },
  );
});
