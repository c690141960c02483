import { type FileChange, readText } from "@dugout/memory";
import type { Draft, Project, Run } from "../../kernel/index.ts";
import {
  baseOfRun,
  checkChanges,
  type FileEdit,
  limitsFor,
  mergeEdits,
  placeOf,
} from "../../memory/index.ts";
import type { AppliedChange } from "./change-rules.ts";
import type { RuleBook } from "./rule-book.ts";

/** A part of a review that applies or waits as one: what it does to one rule, one document or one skill. */
export interface Lesson {
  kind: "RULE" | "DOCUMENT" | "SKILL";
  project: Project;
  /** Against the newest memory. */
  files: FileChange[];
  /** What the review did to the rule, in order. */
  changes: AppliedChange[];
  /** The text that it brings in: a rule's new wording, or a file's new lines. */
  written: string;
  /** Why it waits for an admin. With none, it applies at once. */
  reasons: string[];
}

/** Splits a review into its lessons. It changes nothing. */
export async function lessonsOf(
  draft: Draft,
  run: Run,
  book: RuleBook,
  applied: AppliedChange[],
  documents: FileEdit[],
): Promise<Lesson[]> {
  // Documents are merged with what was written since the run started; rules were changed on the newest.
  const files = await mergeEdits(
    draft,
    documents,
    await baseOfRun(draft.core, run),
    () =>
      "Those edits stand: leave this file out, or these lines as they were when your run began, and say in your summary what you would change.",
  );
  const ruleFiles = await mergeEdits(draft, book.edits());

  const lessons = new Map<string, Lesson>();
  const lessonAt = (key: string, kind: Lesson["kind"], project: Project): Lesson => {
    if (!lessons.has(key))
      lessons.set(key, { kind, project, files: [], changes: [], written: "", reasons: [] });
    return lessons.get(key) as Lesson;
  };
  const mergedInto = (path: string): string =>
    applied.find(({ mergedFrom }) => mergedFrom.includes(path))?.rule.id ?? path;
  for (const change of applied) {
    const { id, owner, text, cost } = change.rule;
    const lesson = lessonAt(mergedInto(id), "RULE", owner.project);
    lesson.changes.push(change);
    if (change.distinctFrom) lesson.written = cost ? `${text}\n${cost}` : text;
  }
  for (const file of ruleFiles) lessons.get(mergedInto(file.path))?.files.push(file);
  for (const file of files) {
    const isDocument = placeOf(file.path).kind === "DOCUMENT";
    const lesson = isDocument
      ? lessonAt(file.path, "DOCUMENT", draft.project)
      : lessonAt(file.path.split("/", 4).join("/"), "SKILL", draft.project);
    lesson.files.push(file);
    lesson.written += `${newLines(file)}\n`;
  }

  const changing = [...lessons.values()].filter((lesson) => lesson.files.length > 0);
  // What could not be committed even with an admin's approval is refused now, while the Coach can mend it.
  for (const project of new Set(changing.map((lesson) => lesson.project))) {
    const whole = changing.flatMap((lesson) => (lesson.project === project ? lesson.files : []));
    checkChanges(book.memory.tree, whole, limitsFor(draft, project));
  }
  return changing;
}

/** False where only the record of a rule changes, as by a mark, and nothing that an agent reads. */
export function teaches({ kind, changes }: Lesson): boolean {
  return (
    kind !== "RULE" ||
    changes.some((change) => change.distinctFrom || change.kind === "REMOVE" || change.kind === "DROP")
  );
}

export function textsOf({ before, after }: FileChange): [before: string | null, after: string | null] {
  return [before && readText(before.bytes), after && readText(after.bytes)];
}

function newLines(file: FileChange): string {
  const [before, after] = textsOf(file);
  const known = new Set(before?.split("\n"));
  return (after?.split("\n") ?? []).filter((line) => !known.has(line)).join("\n");
}
