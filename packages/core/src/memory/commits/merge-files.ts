import {
  type FileChange,
  type FileVersion,
  fileVersion,
  isOverlap,
  type MergePart,
  mergeTexts,
  printMerge,
  readText,
  sameFile,
  spelledAsIn,
  writeText,
} from "@dugout/memory";
import { type Draft, inSlices, refuse, type Work } from "../../kernel/index.ts";
import { readContents } from "../files/blobs.ts";
import { placeOf, projectAt, refuseFile, tidyPath } from "../files/layout.ts";
import { newestIn, partOfMemoryAt } from "../files/snapshots.ts";
import { Lineage, pathOnRoster } from "../history/lineage.ts";
import { mergeRule, repeatsField } from "../rules/merge-rule.ts";
import { checkSize } from "./check-changes.ts";
import { pendingOf } from "./pending-commits.ts";

export interface FileEdit {
  path: string;
  /** Text keeps the file's line endings, bytes are stored as they are, and null deletes the file. */
  content: string | Buffer | null;
  /** As it was, unless given. */
  executable?: boolean | null | undefined;
}

/** In a CONFLICT's `conflicts`. A side is null where the file does not exist on it, or is binary. */
export interface Conflict {
  path: string;
  base: string | null;
  yours: string | null;
  theirs: string | null;
  /** With Git's markers around each overlap. Null unless both sides are text, as are `parts`. */
  merged: string | null;
  parts: MergePart[] | null;
}

/** What to do about a conflict, given the project's newest commit. */
type Advice = (head: string) => string;

const MAX_QUOTED = 3000;

/** The changes that bring edits made at `base` into the memory as it is now. With no base, they replace what is there. */
export async function mergeEdits(
  draft: Draft,
  edits: FileEdit[],
  base?: string | null,
  advice: Advice = (head) => `Merge them, and write again on the base ${head}.`,
): Promise<FileChange[]> {
  const { tip, blobs } = await pendingOf(draft);
  const paths = edits.map(({ path }) => spelledAsIn(tip.tree, tidyPath(path)));
  requireDistinct(paths, "is given twice. Give each file once.");
  if (paths.length === 0) return [];
  const { tree, number } =
    base == null
      ? tip
      : await partOfMemoryAt(draft.core, base, paths, tip, (question, load) =>
          draft.transaction.read(question, load),
        );
  const contents = await readContents(
    draft.core,
    paths.map((path) => tree.file(path)),
    blobs,
  );
  const wanted = edits.map(({ content, executable }, index): FileChange => {
    const path = paths[index] as string;
    const before = contents(tree.file(path));
    if (content === null) return { path, before, after: null };
    checkSize(path, content.length);
    const bytes = typeof content === "string" ? writeText(content, before?.bytes) : content;
    return { path, before, after: fileVersion(bytes, executable ?? before?.executable) };
  });
  const newest = tip.newest.get(projectAt(draft.directory, paths[0] as string)?.id ?? "")?.number ?? 0;
  const mayHaveMoved = number < Math.min(newest, tip.stillSince);
  return replayChanges(draft, mayHaveMoved ? await followEdits(draft, wanted, number) : wanted, advice);
}

/** Edits go where their files have been moved since the commit `number`. */
async function followEdits({ core }: Draft, edits: FileChange[], number: number): Promise<FileChange[]> {
  const lineage = await Lineage.of(core, edits[0]?.path ?? "", number);
  const targets = edits.map(({ path, before }) =>
    pathOnRoster(lineage.follow(path, number, { existed: before !== null })),
  );
  const staying = new Set(targets.filter((target, index) => target === edits[index]?.path));
  return edits.map((edit, index) => {
    const path = targets[index] as string;
    // A write that names both paths is that very move again. And the right to write one kind of file is none to write another.
    return staying.has(path) || placeOf(path).kind !== placeOf(edit.path).kind ? edit : { ...edit, path };
  });
}

/** Applies changes that were made on older versions of the files to the present ones, by a three-way merge. Leaves out what changes nothing. */
export async function replayChanges(
  draft: Draft,
  changes: FileChange[],
  advice: Advice,
): Promise<FileChange[]> {
  const { tip, blobs } = await pendingOf(draft);
  const contents = await readContents(
    draft.core,
    changes.map(({ path }) => tip.tree.file(path)),
    blobs,
  );
  requireDistinct(
    changes.map(({ path }) => path),
    "would be changed twice, since a file has been moved there. Change one file at a time.",
  );
  const merged: FileChange[] = [];
  const conflicts: Conflict[] = [];
  for (const change of changes) {
    const before = contents(tip.tree.file(change.path));
    const after = sameFile(change.before, before) ? change.after : await inSlices(mergeFile(change, before));
    if (after && "parts" in after) conflicts.push(after);
    else if (!sameFile(before, after)) merged.push({ path: change.path, before, after });
  }
  const [first] = conflicts;
  if (!first) return merged;

  const head = newestIn(tip, projectAt(draft.directory, first.path)?.id ?? "");
  const paths = conflicts.map(({ path }) => path).join(", ");
  refuse("CONFLICT", `Later edits of ${paths} overlap this change. ${advice(head)}\n\n${describe(first)}`, {
    head,
    conflicts,
  });
}

function* mergeFile(
  { path, before, after }: FileChange,
  present: FileVersion | null,
): Work<FileVersion | null | Conflict> {
  if (sameFile(before, after) || sameFile(after, present)) return present;
  const executable = (before?.executable === after?.executable ? present : after)?.executable;
  if (after && present && before?.oid === present.oid) return fileVersion(after.bytes, executable);
  if (after && present && [before?.oid, present.oid].includes(after.oid))
    return fileVersion(present.bytes, executable);

  const [base = null, yours = null, theirs = null] = [before, after, present].map(
    (file) => file && readText(file.bytes),
  );
  // A file whose line endings alone have changed is still the one that is being deleted.
  if (!after && base !== null && base === theirs) return null;
  const parts =
    yours === null || theirs === null ? null : yield* mergeTexts({ base: base ?? "", yours, theirs });
  const merged = parts && printMerge(parts);
  const saved = (text: string): FileVersion => fileVersion(writeText(text, present?.bytes), executable);
  // A side without text is a deletion only where it is not binary.
  const isRule = placeOf(path).kind === "RULE" && (yours !== null || !after);
  // Both sides can add the same field to a rule on different lines.
  if (merged !== null && !parts?.some(isOverlap) && !(isRule && repeatsField(merged))) return saved(merged);

  const rule = isRule ? mergeRule(path, { base, yours, theirs }) : undefined;
  if (rule === undefined) return { path, base, yours, theirs, merged, parts };
  return rule === null ? null : saved(rule);
}

function describe({ path, theirs, parts }: Conflict): string {
  if (!parts)
    return theirs === null
      ? `${path} has been deleted, or is binary.`
      : `${path} has been edited, and this would remove it.`;
  const overlaps = printMerge(parts.filter(isOverlap));
  return overlaps.length > MAX_QUOTED
    ? `${overlaps.slice(0, MAX_QUOTED).toWellFormed()}…`
    : overlaps.trimEnd();
}

function requireDistinct(paths: string[], cause: string): void {
  const repeated = paths.toSorted().find((path, index, sorted) => path === sorted[index + 1]);
  if (repeated) refuseFile(repeated, cause);
}
