import { addEntry, closeInboxItems, taskKey } from "../../board/index.ts";
import {
  type CallerDraft,
  newId,
  operation,
  type Review,
  type Run,
  refuse,
  type Viewer,
  writeAs,
} from "../../kernel/index.ts";
import { endRun } from "../../runs/index.ts";
import { guardLessons, holdWithoutRoom } from "../guards/guard-lessons.ts";
import { hasSecondReader, type Question, SecondReader } from "../guards/second-reader.ts";
import { changeRules } from "../lessons/change-rules.ts";
import { checkCopies, rejectedRulesFor } from "../lessons/check-copies.ts";
import { casesOf } from "../lessons/lesson-cases.ts";
import { lessonsOf } from "../lessons/lessons.ts";
import { checkMisses } from "../lessons/misses.ts";
import { RuleBook } from "../lessons/rule-book.ts";
import { documentEdits, saveLessons } from "../lessons/save-lessons.ts";
import { subjectOfReview, wakeForReview } from "./request-review.ts";
import { type ReviewInput, reviewInput } from "./review-input.ts";
import { findEvidence, reviewScopeOf } from "./review-scope.ts";
import { tellCorrector } from "./submit-correction.ts";
import { gatherLesson, raiseAlert } from "./tell-admins.ts";

/** The summary, the commit, the records and the end of the run are one write, so a review happens whole or not at all. */
export const submitReview = operation(reviewInput, async (caller, input): Promise<Review> => {
  const run = coachRun(caller.viewer, "REVIEW");
  const project = caller.viewer.directory.project(run.projectId);
  const reader = new SecondReader();
  for (;;) {
    const outcome = await writeAs(caller, "comment", project, (draft) => recordReview(draft, input, reader));
    if ("id" in outcome) return outcome;
    await reader.ask(caller, run, outcome);
  }
});

/** Changes nothing where it returns a question, which the second reader must answer first. */
async function recordReview(
  draft: CallerDraft,
  input: ReviewInput,
  reader: SecondReader,
): Promise<Review | Question> {
  const { core, directory } = draft;
  const run = await draft.run(coachRun(draft.viewer, "REVIEW").id);
  const task = await draft.task(run.taskId as string);
  const scope = await reviewScopeOf(core, directory, task);
  const { owed, completion, more } = await subjectOfReview(core, run);

  const book = await RuleBook.open(draft, scope, run);
  const documents = documentEdits(draft.project, book, input.files ?? []);
  const earlier = await checkMisses(draft, scope, book, input.rules ?? []);
  const applied = await changeRules(book, taskKey(directory, task), input.rules ?? []);
  const evidence = await findEvidence(
    core,
    scope,
    applied.flatMap((change) => change.evidence),
    earlier,
  );
  const fileEvidence = input.evidence ?? [...evidence.entryIds, ...evidence.runIds];
  await findEvidence(core, scope, input.evidence ?? [], earlier);
  const cases = await casesOf(draft, scope, applied);
  const rejected = await rejectedRulesFor(draft, applied);
  const doubtful = await checkCopies(draft, book, applied, rejected);
  const lessons = await lessonsOf(draft, run, book, applied, documents);

  const readNext = await hasSecondReader(draft, run);
  await guardLessons(draft, { run, scope, book, lessons, fileEvidence, doubtful, rejected, readNext });
  const question =
    readNext && reader.judge(draft.project, book, lessons, rejected.get(draft.project.id) ?? []);
  if (question) return question;
  holdWithoutRoom(draft, book, lessons);

  // A comment normally ends the rest of an assignee who found nothing to do. The summary must wake nobody.
  const { resting } = task;
  const summary = addEntry(draft, task, { kind: "COMMENT", body: input.summary });
  draft.update("Task", task, { resting });
  const saved = await saveLessons(draft, task, lessons, cases);

  const review = draft.insert("Review", {
    id: newId(),
    projectId: task.projectId,
    taskId: task.id,
    runId: run.id,
    completion,
    summaryId: summary.id,
    commitOid: saved.commit?.oid ?? null,
    proposalIds: saved.proposals.map(({ id }) => id),
    lessonNumber: saved.taught ? (saved.commit?.number ?? null) : null,
    alert: input.alert || null,
    createdAt: draft.now,
  });
  for (const { kind, rule, mergedFrom, evidence: cited } of applied) {
    draft.insert("ReviewChange", {
      id: newId(),
      reviewId: review.id,
      projectId: rule.owner.project.id,
      taskId: task.id,
      kind,
      path: rule.id,
      text: rule.text,
      agentId: rule.owner.agent?.id ?? null,
      mergedFrom,
      entryIds: evidence.entryIds.filter((id) => cited.includes(id)),
      runIds: evidence.runIds.filter((id) => cited.includes(id)),
      proposalId: kind === "MISS" ? null : (saved.proposalOf.get(rule.id)?.id ?? null),
      broughtBack: false,
    });
  }
  raiseAlert(draft, task, review);
  tellCorrector(draft, task, summary);
  await gatherLesson(draft, task, review);
  if (owed) draft.update("Verdict", owed, { unreviewed: false });
  // Of the problems whose subject is the task, only that of a failed review points at no entry of its thread.
  await closeInboxItems(draft, task.id, ["PROBLEM"], (item) => item.entryId === null);
  await endRun(draft, run, { status: "SUCCEEDED" });
  if (more) await wakeForReview(draft, task);
  return review;
}

const coachRuns = {
  REVIEW: "a review. A person can ask for one by mentioning @coach on a finished task",
  RETROSPECTIVE: "a retrospective. An admin can start one with runRetrospective",
  HISTORY: "a study of past reviews. An admin can start one with startHistoryStudy",
};

/** The run of this kind whose token the caller holds. */
export function coachRun({ run }: Viewer, kind: keyof typeof coachRuns): Run {
  if (run?.kind === kind) return run;
  refuse("FORBIDDEN", `This takes the token of the Coach's run on ${coachRuns[kind]}.`);
}
