import { addEntry, closeInboxItems, taskKey } from "../../board/index.ts";
import { newId, projectOperation, type Review, type Run, refuse, type Viewer } from "../../kernel/index.ts";
import { endRun } from "../../runs/index.ts";
import { changeRules } from "../lessons/change-rules.ts";
import { checkCopies } from "../lessons/check-copies.ts";
import { checkMisses } from "../lessons/misses.ts";
import { RuleBook } from "../lessons/rule-book.ts";
import { documentEdits, saveLessons } from "../lessons/save-lessons.ts";
import { subjectOfReview, wakeForReview } from "./request-review.ts";
import { reviewInput } from "./review-input.ts";
import { findEvidence, reviewScopeOf } from "./review-scope.ts";
import { gatherLesson, raiseAlert } from "./tell-admins.ts";

/** The summary, the commit, the records and the end of the run are one write, so a review happens whole or not at all. */
export const submitReview = projectOperation({
  input: reviewInput,
  project: ({ viewer }) => viewer.directory.project(coachRun(viewer, "REVIEW").projectId),
  permit: "comment",
  async handle(draft, input): Promise<Review> {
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
    const doubtful = await checkCopies(draft, book, applied);

    // A comment normally ends the rest of an assignee who found nothing to do. The summary must wake nobody.
    const { resting } = task;
    const summary = addEntry(draft, task, { kind: "COMMENT", body: input.summary });
    draft.update("Task", task, { resting });
    const saved = await saveLessons(draft, { run, task, book, applied, doubtful, documents });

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
        broughtBack: false,
        proposalId: kind === "MISS" ? null : (saved.proposalOf.get(rule.id)?.id ?? null),
      });
    }
    raiseAlert(draft, task, review);
    await gatherLesson(draft, task, review);
    if (owed) draft.update("Verdict", owed, { unreviewed: false });
    // Of the problems whose subject is the task, only that of a failed review points at no entry of its thread.
    await closeInboxItems(draft, task.id, ["PROBLEM"], (item) => item.entryId === null);
    await endRun(draft, run, { status: "SUCCEEDED" });
    if (more) await wakeForReview(draft, task);
    return review;
  },
});

/** The run of this kind whose token the caller holds. */
export function coachRun({ run }: Viewer, kind: "REVIEW" | "RETROSPECTIVE"): Run {
  if (run?.kind === kind) return run;
  const advice =
    kind === "REVIEW"
      ? "A person can ask for one by mentioning @coach on a finished task."
      : "An admin can start one with runRetrospective.";
  refuse("FORBIDDEN", `This takes the token of the Coach's run on a ${kind.toLowerCase()}. ${advice}`);
}
