import { diffWordsWithSpace } from "diff";

/** Past this many edits, two lines have too little in common for marking words to help. */
const MOST_EDITS = 40;

export interface Line {
  kind: "same" | "added" | "removed";
  before?: number;
  after?: number;
  /** Its text. The parts at odd places are the words that changed. */
  parts: string[];
  /** It is its file's last, and no line break follows it. */
  unended?: boolean;
}

export interface Hunk {
  heading: string;
  /** A run of removed lines with the added ones that follow it, or one unchanged line on both sides. */
  blocks: { left: Line[]; right: Line[] }[];
}

/** Reads a unified diff of one file. Whatever stands before the first `@@` is passed over. */
export function readHunks(patch: string): Hunk[] {
  const hunks: Hunk[] = [];
  let before = 0;
  let after = 0;
  for (const text of patch.split("\n")) {
    const start = /^@@ -(\d+)\S* \+(\d+)/.exec(text);
    if (start) {
      [before, after] = [Number(start[1]), Number(start[2])];
      hunks.push({ heading: text, blocks: [] });
    }
    const blocks = hunks.at(-1)?.blocks;
    const parts = [text.slice(1)];
    if (!blocks) continue;
    if (text[0] === " ") {
      const line: Line = { kind: "same", before: before++, after: after++, parts };
      blocks.push({ left: [line], right: [line] });
    } else if (text[0] === "-" || text[0] === "+") {
      let block = blocks.at(-1);
      if (!block || block.left[0]?.kind === "same") {
        block = { left: [], right: [] };
        blocks.push(block);
      }
      if (text[0] === "-") block.left.push({ kind: "removed", before: before++, parts });
      else block.right.push({ kind: "added", after: after++, parts });
    } else if (text[0] === "\\") {
      const last = blocks.at(-1)?.right.at(-1) ?? blocks.at(-1)?.left.at(-1);
      if (last && last.kind !== "same") last.unended = true;
    }
  }
  for (const { left, right } of hunks.flatMap(({ blocks }) => blocks)) {
    for (const [index, line] of left.entries()) if (line.kind === "removed") markWords(line, right[index]);
  }
  return hunks;
}

/** Its lines on one side, in order. */
export function sideOf({ blocks }: Hunk, side: "left" | "right"): Line[] {
  return blocks.flatMap((block) => block[side]);
}

/** A file that is new or gone has one. */
export function hasTwoSides(patch: string | null): boolean {
  return Boolean(patch) && !/^@@ (-[01],0 |\S+ \+[01],0 )/m.test(patch ?? "");
}

function markWords(removed: Line, added: Line | undefined): void {
  const changes =
    added && diffWordsWithSpace(removed.parts.join(""), added.parts.join(""), { maxEditLength: MOST_EDITS });
  if (!added || !changes) return;
  removed.parts = changes.flatMap((change) =>
    change.added ? [] : change.removed ? ["", change.value] : [change.value, ""],
  );
  added.parts = changes.flatMap((change) =>
    change.removed ? [] : change.added ? ["", change.value] : [change.value, ""],
  );
}
