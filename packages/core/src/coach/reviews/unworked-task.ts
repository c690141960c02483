import { addEntry, addRun } from "../../board/index.ts";
import { type Draft, idsOf, newId, type Task } from "../../kernel/index.ts";
import { branchOfTask, participantsOfTasks } from "../sql.ts";

const SUMMARY = "No agent worked on this task, so there is nothing to learn from it.";

/** Whether an agent other than the Coach has run or commented on the task or on anything under it. */
export async function wasWorkedOn(draft: Draft, task: Task): Promise<boolean> {
  const { core, directory, viewer } = draft;
  if (viewer?.run?.taskId === task.id) return true;
  const agentIds = idsOf(
    directory.rows.actors.filter(
      (actor) =>
        actor.kind === "AGENT" &&
        actor !== directory.coach &&
        [task.projectId, directory.hq.id].includes(actor.projectId as string),
    ),
  );
  const isWorker = (id: string | null): boolean => id !== null && agentIds.includes(id);
  if (
    draft.findAdded("Entry", { taskId: task.id, kind: "COMMENT" }).some(({ authorId }) => isWorker(authorId))
  )
    return true;
  const taskIds = idsOf(await core.db.query(branchOfTask({ taskId: task.id })));
  return (await core.db.query(participantsOfTasks({ taskIds, agentIds }))).some(({ id }) => isWorker(id));
}

/** Settles the completion that this write makes with a review whose run is over as it is made. */
export function reviewWithoutModel(draft: Draft, task: Task): void {
  const { now, sequence } = draft;
  const run = addRun(draft, {
    taskId: task.id,
    agentId: draft.directory.coach.id,
    kind: "REVIEW",
    reasons: ["REVIEW"],
    status: "NOTHING_TO_DO",
    note: "No model was asked.",
    wokenTo: sequence.events,
    endedAt: now,
  });
  const summary = addEntry(draft, task, {
    kind: "COMMENT",
    body: SUMMARY,
    authorId: draft.directory.coach.id,
    runId: run.id,
  });
  draft.insert("Review", {
    id: newId(),
    projectId: task.projectId,
    taskId: task.id,
    runId: run.id,
    completion: task.completions,
    summaryId: summary.id,
    commitOid: null,
    proposalIds: [],
    lessonNumber: null,
    alert: null,
    createdAt: draft.now,
  });
  for (const verdict of draft.findAdded("Verdict", { taskId: task.id }))
    draft.update("Verdict", verdict, { unreviewed: false });
}
