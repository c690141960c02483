import { giveWay, inSlices, isPause } from "./give-way.ts";
import { type LineChange, lineChanges } from "./line-changes.ts";
import { splitLines } from "./text.ts";

const LOST = -1;

/** Lines count from 1, and both ends are included. */
export interface BlameRange<T> {
  startLine: number;
  endLine: number;
  origin: T;
}

/**
 * The version that wrote each line of the first. Versions come newest first, and are read only while a line is left.
 * isomorphic-git has no blame, and `git blame` would have to wait for the repository and walk every project's commits.
 */
export async function blame<T>(
  versions: AsyncIterable<{ text: string; origin: T }>,
): Promise<BlameRange<T>[]> {
  const origins: T[] = [];
  // For each line of the version in hand: which line of the newest it became, unless it was lost on the way.
  let later: { lines: string[]; became: Int32Array } | undefined;
  for await (const { text, origin } of versions) {
    const lines = await inSlices(splitLines(text));
    const became = later
      ? carryBack(await inSlices(lineChanges(lines, later.lines)), lines.length, later.became)
      : Int32Array.from(lines.keys());
    if (became.every((line) => line === LOST)) break;
    for (const line of became) if (line !== LOST) origins[line] = origin;
    later = { lines, became };
  }

  const ranges: BlameRange<T>[] = [];
  for (const [index, origin] of origins.entries()) {
    const range = ranges.at(-1);
    if (range && range.origin === origin) range.endLine++;
    else ranges.push({ startLine: index + 1, endLine: index + 1, origin });
    if (isPause(index)) await giveWay();
  }
  return ranges;
}

function carryBack(changes: LineChange[], earlierLines: number, became: Int32Array): Int32Array {
  const carried = new Int32Array(earlierLines).fill(LOST);
  let [was, is] = [0, 0];
  for (const change of changes) {
    carried.set(became.subarray(is, change.start), was);
    [was, is] = [change.to, change.end];
  }
  carried.set(became.subarray(is), was);
  return carried;
}
