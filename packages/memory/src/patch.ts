import { formatPatch, type StructuredPatchHunk } from "diff";
import type { FileChange, FileVersion } from "./file-change.ts";
import { isPause, type Work } from "./give-way.ts";
import { type LineChange, lineChanges } from "./line-changes.ts";
import { isText, splitLines } from "./text.ts";

const CONTEXT = 3;
const LINES_AT_ONCE = 4096;

export interface Patch {
  /** In Git's format and of the exact bytes, so that `git apply` takes it. */
  text: string;
  additions: number;
  deletions: number;
}

/** The hunks are cut here because `structuredPatch` is quadratic on a rewrite, and under a bound gives no patch at all. */
export function* patchOf({ path, before, after }: FileChange): Work<Patch> {
  const isBinary = before?.oid !== after?.oid && [before, after].some((file) => file && !isText(file.bytes));
  const linesOf = (file: FileVersion | null): Work<string[]> =>
    splitLines(file && !isBinary ? file.bytes.toString() : "");
  const [earlier, later] = [yield* linesOf(before), yield* linesOf(after)];
  const changes = yield* lineChanges(earlier, later);
  const hunks: StructuredPatchHunk[] = [];
  for (const group of nearby(changes)) {
    hunks.push(yield* hunkOf(group, earlier, later));
    yield;
  }
  const modeOf = (file: FileVersion | null): string | undefined =>
    file && before?.executable !== after?.executable ? (file.executable ? "100755" : "100644") : undefined;
  const text = formatPatch({
    isGit: true,
    isBinary,
    isCreate: !before,
    isDelete: !after,
    oldFileName: before ? `a/${path}` : "/dev/null",
    newFileName: after ? `b/${path}` : "/dev/null",
    oldMode: modeOf(before),
    newMode: modeOf(after),
    oldHeader: undefined,
    newHeader: undefined,
    hunks,
  });
  return {
    text,
    additions: changes.reduce((sum, { start, end }) => sum + end - start, 0),
    deletions: changes.reduce((sum, { from, to }) => sum + to - from, 0),
  };
}

function nearby(changes: LineChange[]): LineChange[][] {
  const groups: LineChange[][] = [];
  for (const [index, change] of changes.entries()) {
    const previous = changes[index - 1];
    if (previous && change.from - previous.to <= 2 * CONTEXT) groups.at(-1)?.push(change);
    else groups.push([change]);
  }
  return groups;
}

function* hunkOf(changes: LineChange[], earlier: string[], later: string[]): Work<StructuredPatchHunk> {
  const [first, last] = [changes[0] as LineChange, changes.at(-1) as LineChange];
  const lead = Math.min(CONTEXT, first.from);
  const trail = Math.min(CONTEXT, earlier.length - last.to);
  const lines: string[] = [];
  // `formatPatch` only joins these, at one go, so each holds many lines.
  function* show(sign: string, shown: string[]): Work<void> {
    for (let from = 0; from < shown.length; from += LINES_AT_ONCE) {
      const text = sign + shown.slice(from, from + LINES_AT_ONCE).join(sign);
      lines.push(text.endsWith("\n") ? text.slice(0, -1) : `${text}\n\\ No newline at end of file`);
      if (from > 0 || isPause(lines.length)) yield;
    }
  }
  let done = first.from - lead;
  for (const { from, to, start, end } of changes) {
    yield* show(" ", earlier.slice(done, from));
    yield* show("-", earlier.slice(from, to));
    yield* show("+", later.slice(start, end));
    done = to;
  }
  yield* show(" ", earlier.slice(done, done + trail));
  return {
    oldStart: first.from - lead + 1,
    oldLines: last.to - first.from + lead + trail,
    newStart: first.start - lead + 1,
    newLines: last.end - first.start + lead + trail,
    lines,
  };
}
