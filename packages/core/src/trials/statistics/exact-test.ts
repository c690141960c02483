/** The replays of one arm that came to a pass or a fail. */
export interface Count {
  attempts: number;
  passed: number;
}

/** One case's results. */
export interface Stratum {
  baseline: Count;
  candidate: Count;
}

/**
 * How likely the candidate is to pass this often or more, if the arm makes no difference. Each case's passes are
 * then dealt to the two arms by chance alone, however hard the case is. For one case this is Fisher's exact test.
 */
export function chanceOfSoMany(strata: Stratum[]): number {
  const chances = strata.map(dealings).reduce(convolve, [1]);
  const seen = strata.reduce((sum, { candidate }) => sum + candidate.passed, 0);
  const tail = chances.slice(seen).reduce((sum, chance) => sum + chance, 0);
  return Math.min(1, tail);
}

export function mirrored({ baseline, candidate }: Stratum): Stratum {
  return { baseline: candidate, candidate: baseline };
}

/** The hypergeometric distribution: the chance that 0, 1, 2… of the case's passes fall to the candidate. */
function dealings({ baseline, candidate }: Stratum): number[] {
  const passes = baseline.passed + candidate.passed;
  const all = choose(baseline.attempts + candidate.attempts, passes);
  return Array.from(
    { length: Math.min(candidate.attempts, passes) + 1 },
    (_, own) => (choose(candidate.attempts, own) * choose(baseline.attempts, passes - own)) / all,
  );
}

export function choose(n: number, k: number): number {
  if (k > n) return 0;
  let ways = 1;
  for (let taken = 1; taken <= Math.min(k, n - k); taken++) ways = (ways * (n - taken + 1)) / taken;
  return ways;
}

/** The distribution of the sum of two independent counts. */
function convolve(first: number[], second: number[]): number[] {
  const sums = new Array<number>(first.length + second.length - 1).fill(0);
  for (const [a, chanceOfA] of first.entries()) {
    if (chanceOfA === 0) continue;
    for (const [b, chanceOfB] of second.entries())
      sums[a + b] = (sums[a + b] as number) + chanceOfA * chanceOfB;
  }
  return sums;
}
