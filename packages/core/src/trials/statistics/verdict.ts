import type { TrialVerdict } from "../../kernel/index.ts";
import { type Count, chanceOfSoMany, mirrored, type Stratum } from "./exact-test.ts";

/** VOID says nothing of the work, as after an outage. OPEN has not ended, or was stopped. */
export type Result = "PASSED" | "FAILED" | "VOID" | "OPEN";

/** One case's results under each arm, by round. Both lists are as long as the trial was planned. */
export interface Rounds {
  baseline: Result[];
  candidate: Result[];
}

// Together they are the 5% of trials that may call a change without effect BETTER. The same holds for WORSE.
const AT_THE_END = 0.04;
const ON_THE_WAY = 0.01;

/**
 * The verdict if the trial ended now. It may be asked for at any moment, by somebody who watches the counts, since it
 * is BETTER in only two ways:
 *
 * - The planned test passes even if every open replay goes against it. Then the whole trial would have passed too.
 * - The rounds that are complete pass by a far stricter measure, which is divided among all the rounds.
 *
 * `among` is the number of verdicts that share the 5%.
 */
export function verdictOf(cases: Rounds[], among = 1): TrialVerdict {
  if (isBetter(cases, among)) return "BETTER";
  const swapped = cases.map(({ baseline, candidate }) => ({ baseline: candidate, candidate: baseline }));
  return isBetter(swapped, among) ? "WORSE" : "UNCLEAR";
}

/** Each case's own verdict, which shows a case that a change broke while it mended another. */
export function verdictsByCase(cases: Rounds[]): TrialVerdict[] {
  // A case in which every replay ends alike can reach no verdict, so it needs no part of the 5%.
  const varying = cases.filter(({ baseline, candidate }) => {
    const results = [...baseline, ...candidate];
    return results.includes("OPEN") || (results.includes("PASSED") && results.includes("FAILED"));
  });
  return cases.map((rounds) => verdictOf([rounds], Math.max(1, varying.length)));
}

/** The one-sided p-value of the counts, in the direction in which they lean. */
export function pValueOf(strata: Stratum[]): number {
  return Math.min(chanceOfSoMany(strata), chanceOfSoMany(strata.map(mirrored)));
}

export function stratumOf({ baseline, candidate }: Rounds): Stratum {
  return { baseline: countOf(baseline), candidate: countOf(candidate) };
}

function isBetter(cases: Rounds[], among: number): boolean {
  const atWorst = cases.map(({ baseline, candidate }) => ({
    baseline: countOf(baseline.map((result) => (result === "OPEN" ? "PASSED" : result))),
    candidate: countOf(candidate.map((result) => (result === "OPEN" ? "FAILED" : result))),
  }));
  if (chanceOfSoMany(atWorst) <= AT_THE_END / among) return true;

  const arms = cases.flatMap(({ baseline, candidate }) => [baseline, candidate]);
  const firstOpen = arms.map((results) => results.indexOf("OPEN")).filter((round) => round >= 0);
  if (firstOpen.length === 0) return false;
  const complete = Math.min(...firstOpen);
  const soFar = cases.map(({ baseline, candidate }) =>
    stratumOf({ baseline: baseline.slice(0, complete), candidate: candidate.slice(0, complete) }),
  );
  return chanceOfSoMany(soFar) <= ON_THE_WAY / among / (arms[0] as Result[]).length;
}

function countOf(results: Result[]): Count {
  const passed = results.filter((result) => result === "PASSED").length;
  return { passed, attempts: passed + results.filter((result) => result === "FAILED").length };
}
