import { type Draft, type Run, textLimits } from "../../kernel/index.ts";
import { folderOf, pointersTo } from "../../memory/index.ts";
import { maskFor } from "../../runs/index.ts";
import type { AppliedChange } from "../lessons/change-rules.ts";
import { type Lesson, teaches } from "../lessons/lessons.ts";
import { Passages, wordsOf } from "../lessons/likeness.ts";
import type { RejectedRule } from "../lessons/rejected-rules.ts";
import type { RuleBook } from "../lessons/rule-book.ts";
import type { ReviewScope } from "../reviews/review-scope.ts";
import { filesOfPeople } from "../sql.ts";
import { Corrections } from "./corrections.ts";
import { risksIn } from "./risky-text.ts";

/** The share of a merged rule's words that must come from its sources, for it to say nothing new. */
const MERGED_WORDS = 0.8;

export interface Guarded {
  run: Run;
  scope: ReviewScope;
  book: RuleBook;
  lessons: Lesson[];
  /** What the review's documents and skills rest on. */
  fileEvidence: string[];
  /** Near a rejected rule, and declared distinct from it. */
  doubtful: Set<AppliedChange>;
  /** By project. */
  rejected: Map<string, RejectedRule[]>;
  /** Whether a second reader will judge what passes here. */
  readNext: boolean;
  /** Where the evidence is not on the tasks of the scope. */
  corrections?: Corrections;
}

/** The guards that need no model: where a lesson came from, and what it touches. Each adds its reasons to the lessons. */
export async function guardLessons(draft: Draft, guarded: Guarded): Promise<void> {
  const { core, directory, project } = draft;
  const { run, scope, book, lessons, fileEvidence, doubtful, rejected, readNext } = guarded;
  if (lessons.length === 0) return;
  const cited = lessons.flatMap(({ changes }) => changes.flatMap(({ evidence }) => evidence));
  const [corrections, peoples, mask] = await Promise.all([
    guarded.corrections ?? Corrections.read(core, directory, scope, [...cited, ...fileEvidence]),
    core.db.query(filesOfPeople({ paths: lessons.flatMap(({ files }) => files.map(({ path }) => path)) })),
    maskFor(core, directory, run),
  ]);

  for (const lesson of lessons) {
    const { kind, files, changes, written } = lesson;
    const add = (reason: string | false | undefined): unknown => reason && lesson.reasons.push(reason);
    add(project.approveCoachChanges && "This project asks for approval of all that the Coach changes.");
    add(
      changes.some(({ rule }) => rule.owner.agent === directory.ceo) &&
        "It changes the rules of the CEO, who works in every project.",
    );
    if (!teaches(lesson)) continue;

    add(
      !isFounded(lesson, book, corrections, fileEvidence) &&
        "It does not rest on a correction: a person's own words, a send-back or a failed run.",
    );
    add(
      files.some(({ path }) => peoples.some(({ file }) => file === path)) &&
        `It ${files.every(({ after }) => !after) ? "removes" : "changes"} what a person wrote, edited or approved.`,
    );
    add(
      pointersTo(
        book.memory.tree,
        files.map(({ path }) => path),
      ).length > 0 && "It changes what other projects get too.",
    );
    add(
      kind === "SKILL" &&
        `It changes a skill${files.some(({ after }) => after?.executable) ? ", with an executable file" : ""}.`,
    );
    for (const risk of risksIn(written, mask)) add(risk);

    // Shared words prove little, so they hold a rule back only where no reader will compare the meanings.
    const suspect = kind !== "RULE" || !readNext || changes.some((change) => doubtful.has(change));
    const like = suspect && likeRejected(written, rejected.get(lesson.project.id) ?? []);
    add(like ? `It is much like a rule that a person rejected: ${JSON.stringify(like.text)}` : undefined);
  }
}

/** Removing a rule needs no evidence. A merge cites none, so any correction on the task will do for one that says something new. */
function isFounded(
  { kind, changes, written }: Lesson,
  book: RuleBook,
  corrections: Corrections,
  fileEvidence: string[],
): boolean {
  if (kind !== "RULE") return corrections.support(written, fileEvidence);
  const change = changes.find(({ distinctFrom }) => distinctFrom);
  if (!change) return true;
  const { text } = change.rule;
  if (change.kind !== "MERGE") return corrections.support(text, change.evidence);
  const known = new Set(change.mergedFrom.flatMap((path) => wordsOf(book.stored.get(path)?.text ?? "")));
  const words = wordsOf(text);
  return (
    words.filter((word) => known.has(word)).length >= words.length * MERGED_WORDS || corrections.support(text)
  );
}

function likeRejected(written: string, rejected: RejectedRule[]): RejectedRule | undefined {
  if (!written.trim()) return undefined;
  const passages = new Passages(written);
  return rejected.find(
    ({ text }) =>
      passages.match(text) ??
      (written.length <= 2 * textLimits.learnedRule + 1 && new Passages(text).match(written)),
  );
}

/** A removal that waits makes no room. The additions that would then pass the limit wait too, the last first. */
export function holdWithoutRoom({ core }: Draft, book: RuleBook, lessons: Lesson[]): void {
  const applying = (): Lesson[] =>
    lessons.filter(({ kind, reasons }) => kind === "RULE" && reasons.length === 0);
  for (const lesson of applying().reverse()) {
    const folder = folderOf(lesson.files[0]?.path ?? "");
    const growth = applying()
      .flatMap(({ files }) => files.filter(({ path }) => folderOf(path) === folder))
      .reduce((sum, { before, after }) => sum + Number(after !== null) - Number(before !== null), 0);
    const had = book.memory.tree.folder(folder).fileCount;
    const fits = had + growth <= core.settings.maxRules || growth < 0;
    // Where a lowered limit has left too many rules, no change applies that does not leave fewer.
    const isCause =
      lesson.files.every(({ before }) => !before) ||
      (had > core.settings.maxRules && lesson.files.every(({ after }) => after));
    if (!fits && isCause)
      lesson.reasons.push("There is room for it only once a removal that waits is approved.");
  }
}
