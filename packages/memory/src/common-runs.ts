import type { Work } from "./give-way.ts";

/** So many items in a row are equal, from `was` in the earlier list and from `is` in the later. */
export interface CommonRun {
  was: number;
  is: number;
  length: number;
}

const STEPS_BETWEEN_PAUSES = 100_000;

/**
 * A longest common subsequence, by Myers's algorithm, or nothing where the lists are more than `maxEdits` apart.
 * The `diff` package finds the same, but cannot be paused without a timer for each edit.
 */
export function* commonRuns(earlier: number[], later: number[], maxEdits: number): Work<CommonRun[]> {
  // reached[edits][removals]: how far into `earlier` one gets with so many edits, of which so many remove.
  const reached: Int32Array[] = [];
  let steps = 0;
  for (let edits = 0; edits <= maxEdits; edits++) {
    const row = new Int32Array(edits + 1);
    const done = extend(earlier, later, reached.at(-1), row);
    reached.push(row);
    if (done.removals !== undefined) return walkBack(reached, done.removals);
    steps += done.steps;
    if (steps < STEPS_BETWEEN_PAUSES) continue;
    steps = 0;
    yield;
  }
  return [];
}

/** Fills the row for one more edit. `removals` is given where that reaches the end of both lists. */
function extend(
  earlier: number[],
  later: number[],
  last: Int32Array | undefined,
  row: Int32Array,
): { steps: number; removals?: number } {
  const edits = row.length - 1;
  let steps = row.length;
  for (let removals = 0; removals <= edits; removals++) {
    let was = last ? afterEdit(last, removals) : 0;
    let is = was + edits - 2 * removals;
    for (; was < earlier.length && is < later.length && earlier[was] === later[is]; steps++) {
      was++;
      is++;
    }
    row[removals] = was;
    if (was === earlier.length && is === later.length) return { steps, removals };
  }
  return { steps };
}

function adds(last: Int32Array, removals: number): boolean {
  return (
    removals === 0 || (removals < last.length && (last[removals - 1] as number) < (last[removals] as number))
  );
}

function afterEdit(last: Int32Array, removals: number): number {
  return adds(last, removals) ? (last[removals] as number) : (last[removals - 1] as number) + 1;
}

function walkBack(reached: Int32Array[], removalsAtEnd: number): CommonRun[] {
  const runs: CommonRun[] = [];
  for (let edits = reached.length - 1, removals = removalsAtEnd; edits >= 0; edits--) {
    const last = reached[edits - 1];
    const was = last ? afterEdit(last, removals) : 0;
    runs.push({ was, is: was + edits - 2 * removals, length: (reached[edits]?.[removals] as number) - was });
    if (last && !adds(last, removals)) removals--;
  }
  return runs.reverse();
}
