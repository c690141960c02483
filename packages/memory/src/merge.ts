import { isPause, type Work } from "./give-way.ts";
import { type LineChange, lineChanges } from "./line-changes.ts";
import { splitLines } from "./text.ts";

export interface Overlap {
  base: string;
  yours: string;
  theirs: string;
}

/** Text on which the two sides agree, or lines that they changed in different ways. */
export type MergePart = string | Overlap;

type Side = "yours" | "theirs";

type SidedChange = LineChange & { side: Side };

/**
 * A three-way merge by lines. Unlike Git's, it merges changes of neighbouring lines, and takes a missing final newline
 * for a property of the file. node-diff3 takes no other diff than its own, which has no bound on its time and, among
 * blank lines, finds conflicts in edits that Git merges.
 */
export function* mergeTexts(texts: Overlap): Work<MergePart[]> {
  const parts = yield* mergeLines(yield* splitLines(closed(texts.base)), {
    yours: yield* splitLines(closed(texts.yours)),
    theirs: yield* splitLines(closed(texts.theirs)),
  });
  const ending = (text: string, like: string): string =>
    endsOpen(like) ? text.replace(/(?<=[^\n])\n$/, "") : text;
  const last = parts.pop();
  if (last === undefined) return [];
  const { base, yours, theirs } = texts;
  return [
    ...parts,
    isOverlap(last)
      ? {
          base: ending(last.base, base),
          yours: ending(last.yours, yours),
          theirs: ending(last.theirs, theirs),
        }
      : ending(last, endsOpen(yours) === endsOpen(base) ? theirs : yours),
  ];
}

function* mergeLines(base: string[], sides: Record<Side, string[]>): Work<MergePart[]> {
  const changes: SidedChange[] = [];
  for (const side of ["yours", "theirs"] as const) {
    for (const change of yield* lineChanges(base, sides[side])) {
      if (isPause(changes.push({ ...change, side }))) yield;
    }
  }
  changes.sort((a, b) => a.from - b.from || a.to - b.to);
  // Neighbours that add or remove the same line may be one edit that both sides made, which must not apply twice.
  const repeats = (a: SidedChange, b: SidedChange): boolean =>
    shareLine(sides[a.side].slice(a.start, a.end), sides[b.side].slice(b.start, b.end)) ||
    shareLine(base.slice(a.from, a.to), base.slice(b.from, b.to));

  const parts: MergePart[] = [];
  const agree = (text: string): void => {
    if (typeof parts.at(-1) === "string") parts[parts.length - 1] += text;
    else if (text) parts.push(text);
  };
  let done = 0;
  for (const { from, to, members } of overlapping(changes, repeats)) {
    yield;
    const linesOf = (side: Side): string[] | undefined => {
      const own = members.filter((member) => member.side === side);
      const [first, last] = [own[0], own.at(-1)];
      return first && last && sides[side].slice(first.start - (first.from - from), last.end + (to - last.to));
    };
    const [yours, theirs] = [linesOf("yours"), linesOf("theirs")];
    agree(base.slice(done, from).join(""));
    done = to;
    if (!yours || !theirs || yours.join("") === theirs.join("")) {
      agree((yours ?? theirs ?? []).join(""));
      continue;
    }
    // Lines that both sides begin or end with are no part of the overlap, so keeping both does not double them.
    const head = commonStart(yours, theirs);
    const tail = commonStart(yours.slice(head).reverse(), theirs.slice(head).reverse());
    const middle = (lines: string[]): string => lines.slice(head, lines.length - tail).join("");
    agree(yours.slice(0, head).join(""));
    parts.push({ base: base.slice(from, to).join(""), yours: middle(yours), theirs: middle(theirs) });
    agree(yours.slice(yours.length - tail).join(""));
  }
  agree(base.slice(done).join(""));
  return parts;
}

export function isOverlap(part: MergePart): part is Overlap {
  return typeof part !== "string";
}

/** With Git's conflict markers around each overlap. */
export function printMerge(parts: MergePart[]): string {
  const print = (part: MergePart): string =>
    isOverlap(part)
      ? `<<<<<<< yours\n${closed(part.yours)}=======\n${closed(part.theirs)}>>>>>>> theirs\n`
      : part;
  return parts.map(print).join("");
}

/** Groups the changes that share a line of the base, insert at the same place, or are neighbours that `repeat` each other. */
function overlapping(
  changes: SidedChange[],
  repeat: (a: SidedChange, b: SidedChange) => boolean,
): { from: number; to: number; members: SidedChange[] }[] {
  const groups: { from: number; to: number; members: SidedChange[] }[] = [];
  for (const change of changes) {
    const group = groups.at(-1);
    const neighbour = group?.members.findLast(({ to }) => to === group.to);
    const clashes =
      neighbour &&
      (change.from < neighbour.to ||
        (change.from === neighbour.to && (neighbour.from === change.to || repeat(neighbour, change))));
    if (group && clashes) {
      group.to = Math.max(group.to, change.to);
      group.members.push(change);
    } else groups.push({ from: change.from, to: change.to, members: [change] });
  }
  return groups;
}

/** Blank lines do not count. */
function shareLine(a: string[], b: string[]): boolean {
  const lines = new Set(a);
  return b.some((line) => lines.has(line) && line.trim() !== "");
}

function commonStart(a: string[], b: string[]): number {
  let count = 0;
  while (count < a.length && a[count] === b[count]) count++;
  return count;
}

function endsOpen(text: string): boolean {
  return text !== "" && !text.endsWith("\n");
}

function closed(text: string): string {
  return endsOpen(text) ? `${text}\n` : text;
}
