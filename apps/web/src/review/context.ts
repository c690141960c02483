import { type Hunk, type Line, sideOf } from "../diff/hunks.ts";

/** Line numbers of the new file, both included. */
export type Range = { from: number; to: number };

/** `hidden` is the unchanged lines that are left out above it. Its `to` is infinite until the file's length is known. */
export type Stretch = Hunk & { hidden?: Range };

/** Git shows this many unchanged lines after a change, unless the file ends first. */
const GITS_CONTEXT = 3;

/** A changed file's hunks, with those unchanged lines of its `text` between them that have been `revealed`. */
export function withContext(hunks: Hunk[], text: string[] | undefined, revealed: Range[]): Stretch[] {
  const stretches: Stretch[] = [];
  let [next, shift] = [1, 0];
  const append = (blocks: Hunk["blocks"], at: number, heading = ""): void => {
    const last = stretches.at(-1);
    if (last && at === next) for (const block of blocks) last.blocks.push(block);
    else
      stretches.push({
        heading,
        blocks: [...blocks],
        ...(at > next && { hidden: { from: next, to: at - 1 } }),
      });
  };
  const fillUpTo = (end: number): void => {
    for (let after = next; text && after < end; after++) {
      if (!revealed.some(({ from, to }) => from <= after && after <= to)) continue;
      const line: Line = { kind: "same", after, before: after + shift, parts: [text[after - 1] ?? ""] };
      append([{ left: [line], right: [line] }], after);
      next = after + 1;
    }
  };
  for (const hunk of hunks) {
    const [left, right] = [sideOf(hunk, "left"), sideOf(hunk, "right")];
    const start = right[0]?.after ?? next;
    fillUpTo(start);
    append(hunk.blocks, start, hunk.heading);
    next = start + right.length;
    shift += left.length - right.length;
  }
  const tail = hunks.at(-1)?.blocks.slice(-GITS_CONTEXT) ?? [];
  const goesOn = tail.filter(({ left }) => left[0]?.kind === "same").length === GITS_CONTEXT;
  const end = text ? text.length + 1 : goesOn ? Number.POSITIVE_INFINITY : next;
  fillUpTo(end);
  if (end > next) append([], end);
  return stretches;
}
