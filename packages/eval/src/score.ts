/** For an interval of 95%. */
const Z = 1.96;

export interface Share {
  passed: number;
  of: number;
}

export interface Score {
  score: number;
  interval: [low: number, high: number];
}

/**
 * From 0 to 100: the share of threads with a lesson that were passed, times the share of the others. Silence passes
 * most of the others, so adding the two would pay a Coach for doing nothing. Null unless there are both sorts.
 */
export function scoreOf(teaching: Share, others: Share): Score | null {
  if (teaching.of === 0 || others.of === 0) return null;
  const [a, b] = [wilson(teaching), wilson(others)];
  const product = a.share * b.share;
  // The logarithm of the product is a sum, so the distances to the two shares' bounds add as independent errors do.
  const spread = (bound: "low" | "high"): number =>
    Math.exp(Math.hypot(Math.log(a[bound] / a.share), Math.log(b[bound] / b.share)));
  const [low, high] =
    product === 0 ? [0, a.high * b.high] : [product / spread("low"), product * spread("high")];
  return {
    score: Math.round(100 * product),
    interval: [Math.floor(100 * low), Math.min(100, Math.ceil(100 * high))],
  };
}

/** Wilson's interval, which stays sound for few threads and for shares near 0 or 1. */
function wilson({ passed, of }: Share): Record<"share" | "low" | "high", number> {
  const middle = (passed + Z ** 2 / 2) / (of + Z ** 2);
  const half = (Z * Math.sqrt((passed * (of - passed)) / of + Z ** 2 / 4)) / (of + Z ** 2);
  return { share: passed / of, low: middle - half, high: middle + half };
}
