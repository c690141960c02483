import type { Draft, Run, Task, TaskStatus } from "../../kernel/index.ts";
import { narrowVouchers } from "../consent/vouchers.ts";
import { endHandBack, inheritHandBack } from "../hand-backs/open-hand-back.ts";
import { inheritHold, releaseOnClose } from "../holds/holds.ts";
import { addToInboxes, closeInboxItems } from "../inbox/inbox-items.ts";
import { keepTakerAble } from "../taking/take-task.ts";
import { answerQuestions } from "../threads/questions.ts";
import { liveRunsOf } from "../wakes/live-runs.ts";
import { dropRun, settleRuns } from "../wakes/settle-runs.ts";
import { dropWakes, wake, wakeToStart } from "../wakes/wake.ts";
import { requireClosableBlockers, updateBlocked } from "./blockers.ts";
import { nextRoundAfter } from "./cadence.ts";
import { changeField } from "./change-field.ts";
import { endReminders } from "./due-date.ts";
import { loseOpenSubtask } from "./move-task.ts";
import { callReviewer } from "./reviewer.ts";
import { openRound } from "./rounds.ts";
import { isOpen, taskKey } from "./task.ts";

/** Changes the status and does all that follows from it. Whether it may change is the caller's to check. */
export async function setStatus(draft: Draft, task: Task, status: TaskStatus): Promise<void> {
  const before = task.status;
  const reopened = !isOpen(task);
  const closedAt = isOpen({ status }) ? null : draft.now;
  changeField(draft, task, "STATUS", { status, closedAt }, { before, after: status });
  await draft.react("statusChanged", task, before);
  settleRuns(draft, task);
  if (before === "IN_REVIEW") await closeInboxItems(draft, task.id, ["REVIEW"]);

  if (!isOpen(task)) return close(draft, task);
  if (reopened) await reopen(draft, task);

  if (before === "BACKLOG" && task.nextRoundAt && task.nextRoundAt <= draft.now) await openRound(draft, task);
  if (status === "IN_REVIEW") await dropAnsweredSendBack(draft, task);
  if (status === "IN_REVIEW") await callReviewer(draft, task);
  else if (reopened || before === "BACKLOG") await wakeToStart(draft, task, "ASSIGNED");
  else if (before === "IN_REVIEW" && status !== "BACKLOG") {
    await wake(draft, task, draft.directory.actor(task.assigneeId), "SENT_BACK");
  }
}

/** A running agent can move its task past a person's send-back only once it has read of it, so handing in answers it. */
async function dropAnsweredSendBack(draft: Draft, task: Task): Promise<void> {
  const run = draft.viewer?.run;
  if (run?.taskId !== task.id || run.agentId !== task.assigneeId) return;
  const runs = await liveRunsOf(draft, task);
  if (!runs.some(({ status, reasons }) => status !== "RUNNING" && reasons.includes("SENT_BACK"))) return;
  const move = await draft.core.db.prisma.entry.findFirst({
    where: { taskId: task.id, field: "STATUS", seq: { gt: run.wokenTo ?? 0 } },
    orderBy: { seq: "desc" },
    select: { authorId: true },
  });
  if (move?.authorId && draft.directory.actor(move.authorId).kind === "PERSON")
    await dropWakes(draft, task, "SENT_BACK", "The work has been handed in again.");
}

async function close(draft: Draft, task: Task): Promise<void> {
  draft.update("Task", task, { nextRoundAt: null });
  await endHandBack(draft, task);
  for (const run of await liveRunsOf(draft, task)) {
    if (run.kind === "WORK" && run.status !== "RUNNING" && !outlastsClosing(draft, run))
      dropRun(draft, task, run, "The task was closed.");
  }
  await releaseOnClose(draft, task);
  await answerQuestions(draft, task);
  await endReminders(draft, task);
  if (task.takenById) await closeInboxItems(draft, task.id, ["TAKEN"]);
  if (task.kind === "ROUND") await closeInboxItems(draft, task.id, ["OVERDUE"]);
  const parent = task.parentId ? await draft.task(task.parentId) : null;
  // The parent's agent goes on from what its sub-tasks say.
  if (parent && task.kind !== "ROUND") narrowVouchers(draft, parent, task.vouchedBy);
  if (parent) await loseOpenSubtask(draft, parent, task.kind === "ROUND");
  await updateBlocked(draft, task);
  if (task.status !== "DONE") return;

  draft.update("Task", task, { completions: task.completions + 1 });
  tellRequester(draft, task);
  await draft.react("taskFinished", task);
}

/** An agent that closes a task does not take back what a person asked of another agent there. */
function outlastsClosing({ actor }: Draft, run: Run): boolean {
  const addressed = run.reasons.includes("MENTION") || run.reasons.includes("REPLY");
  return addressed && run.byPerson && actor?.kind === "AGENT" && actor.id !== run.agentId;
}

async function reopen(draft: Draft, task: Task): Promise<void> {
  draft.update("Task", task, { nextRoundAt: nextRoundAfter(task, draft.project.timeZone, draft.now) });
  if (task.parentId) {
    const parent = await draft.task(task.parentId);
    draft.update("Task", parent, { openSubtasks: parent.openSubtasks + 1 });
  }
  await keepTakerAble(draft, task);
  await inheritHold(draft, task);
  await inheritHandBack(draft, task);
  await updateBlocked(draft, task);
  requireClosableBlockers(draft, task);
}

function tellRequester(draft: Draft, task: Task): void {
  const { actor, directory } = draft;
  if (actor?.kind !== "AGENT" || !task.requesterId) return;
  const text = `@${actor.handle} finished ${taskKey(directory, task)}.`;
  addToInboxes(draft, [directory.actor(task.requesterId)], { kind: "DONE", task, text });
}
