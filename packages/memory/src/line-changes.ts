import { commonRuns } from "./common-runs.ts";
import { isPause, type Work } from "./give-way.ts";

/** The lines `from` up to `to` of the earlier text gave way to `start` up to `end` of the later. Counted from 0. */
export interface LineChange {
  from: number;
  to: number;
  start: number;
  end: number;
}

/** The search is quadratic in this. Past it, what lies between the common ends counts as replaced. */
const MAX_EDITS = 1500;
const MAX_STEPS = 20_000_000;

/** In order, with at least one unchanged line between any two. */
export function* lineChanges(earlier: string[], later: string[]): Work<LineChange[]> {
  let head = 0;
  while (head < earlier.length && earlier[head] === later[head]) if (isPause(head++)) yield;
  let [to, end] = [earlier.length, later.length];
  for (; to > head && end > head && earlier[to - 1] === later[end - 1]; end--) if (isPause(to--)) yield;

  const [left, right] = yield* sharedLines(earlier.slice(head, to), later.slice(head, end));
  const maxEdits = Math.min(MAX_EDITS, Math.ceil(MAX_STEPS / (left.ids.length + right.ids.length)));
  const changes: LineChange[] = [];
  let [from, start] = [head, head];
  const keep = (was: number, is: number): void => {
    if (was > from || is > start) changes.push({ from, to: was, start, end: is });
    from = was + 1;
    start = is + 1;
  };
  for (const { was, is, length } of yield* commonRuns(left.ids, right.ids, maxEdits)) {
    for (let n = 0; n < length; n++) {
      keep(head + (left.places[was + n] as number), head + (right.places[is + n] as number));
      if (isPause(was + n)) yield;
    }
  }
  keep(to, end);
  return slideDown(changes, earlier, later);
}

/** Equal lines have the same id. */
interface Numbered {
  ids: number[];
  places: number[];
}

/** Lines that only one side has are left out of the search, which makes a rewrite cheap. */
function* sharedLines(earlier: string[], later: string[]): Work<[Numbered, Numbered]> {
  const ids = new Map<string, number>();
  for (let place = 0; place < earlier.length; place++) {
    ids.set(earlier[place] as string, place);
    if (isPause(place)) yield;
  }
  const right = yield* numbered(later, (line) => ids.get(line));
  const shared = new Uint8Array(earlier.length);
  for (const id of right.ids) shared[id] = 1;
  const left = yield* numbered(earlier, (line) => {
    const id = ids.get(line) as number;
    return shared[id] ? id : undefined;
  });
  return [left, right];
}

function* numbered(lines: string[], idOf: (line: string) => number | undefined): Work<Numbered> {
  const found: Numbered = { ids: [], places: [] };
  for (let place = 0; place < lines.length; place++) {
    const id = idOf(lines[place] as string);
    if (id !== undefined) {
      found.ids.push(id);
      found.places.push(place);
    }
    if (isPause(place)) yield;
  }
  return found;
}

/** Among equal lines an insertion or removal could stand in several places. Both sides of a merge must pick the same. */
function slideDown(changes: LineChange[], earlier: string[], later: string[]): LineChange[] {
  return changes.filter((change, index) => {
    const next = changes[index + 1];
    const slides = (): boolean =>
      change.from === change.to
        ? later[change.start] === later[change.end]
        : change.start === change.end && earlier[change.from] === earlier[change.to];
    while (change.to < (next?.from ?? earlier.length) && slides()) {
      for (const edge of ["from", "to", "start", "end"] as const) change[edge]++;
    }
    if (change.to !== next?.from) return true;
    Object.assign(next, { from: change.from, start: change.start });
    return false;
  });
}
