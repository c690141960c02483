import type { Stratum } from "./exact-test.ts";

/** The candidate's pass rate minus the baseline's, from -1 to 1, with its 90% interval. */
export interface Difference {
  estimate: number;
  low: number;
  high: number;
}

/** Leaves 5% on each side, as the verdict does. */
const Z = 1.6449;

/**
 * Newcombe's interval, from Wilson's with the continuity correction. Each case has the same weight in both arms, so
 * outages that take more of an easy case from one arm do not pass for a difference. Null until a case has a result in both.
 */
export function differenceOf(strata: Stratum[]): Difference | null {
  const compared = strata.filter(
    ({ baseline, candidate }) => baseline.attempts > 0 && candidate.attempts > 0,
  );
  if (compared.length === 0) return null;
  const [baseline, candidate] = [rateOf(compared, "baseline"), rateOf(compared, "candidate")];
  const estimate = candidate.rate - baseline.rate;
  return {
    estimate,
    low: estimate - Math.hypot(candidate.rate - candidate.low, baseline.high - baseline.rate),
    high: estimate + Math.hypot(candidate.high - candidate.rate, baseline.rate - baseline.low),
  };
}

function rateOf(strata: Stratum[], arm: keyof Stratum): { rate: number; low: number; high: number } {
  let [weights, weighted, spread] = [0, 0, 0];
  for (const stratum of strata) {
    const { attempts, passed } = stratum[arm];
    const weight = 1 / (1 / stratum.baseline.attempts + 1 / stratum.candidate.attempts);
    weights += weight;
    weighted += weight * (passed / attempts);
    spread += weight ** 2 / attempts;
  }
  const rate = weighted / weights;
  // The number of equally weighted replays that would say as much.
  const size = weights ** 2 / spread;
  const bound = (side: -1 | 1): number => {
    const moved = rate + side / (2 * size);
    if (moved <= 0 || moved >= 1) return side < 0 ? 0 : 1;
    const margin = Z * Math.sqrt((moved * (1 - moved)) / size + Z ** 2 / (4 * size ** 2));
    return (moved + Z ** 2 / (2 * size) + side * margin) / (1 + Z ** 2 / size);
  };
  return { rate, low: bound(-1), high: bound(1) };
}
