import {
  AGAIN,
  ANY_RUN,
  announceRun,
  changeAssignee,
  isOpen,
  liveRunsOf,
  matchRequests,
  meaningOf,
  placeHold,
  watchHandBack,
  withoutTraced,
} from "../../board/index.ts";
import { type Draft, limitsOf, type Run, type Task, textLimits } from "../../kernel/index.ts";
import { shortened } from "../log/append-log.ts";
import { maskFor } from "../log/mask-secrets.ts";
import { followWithUnclaimed } from "../queue/serve-wakes.ts";
import { closedSinceWake, type Failure, retry, serveAgain } from "./retry.ts";

export type Ending =
  | { status: "SUCCEEDED" | "NOTHING_TO_DO"; note?: string | null | undefined }
  /** With `keepWakes`, a limit cut it short, and another run will serve them. */
  | { status: "CANCELLED"; note: string; keepWakes?: boolean }
  | { status: "FAILED"; error: string; failure: Failure };

/** The one way in which a queued or running run ends: its token dies, its slots and lock go, and a hand-off happens. */
export async function endRun(draft: Draft, run: Run, given: Ending): Promise<void> {
  const ending = await withoutSecrets(draft, run, given);
  const task = run.taskId ? await draft.task(run.taskId) : null;
  const wasRunning = run.status === "RUNNING";
  if (run.askedId) matchRequests(draft, task, run);
  draft.update("Run", run, {
    askedId: null,
    status: ending.status,
    endedAt: draft.now,
    wokenTo: run.wokenTo ?? draft.sequence.events,
    ...(ending.status === "FAILED" ? { error: ending.error } : { note: ending.note ?? null }),
  });
  if (wasRunning) draft.delete("Lease", run);
  announceRun(draft, task, run);
  if (task) watchHandBack(draft, task);

  if (ending.status === "FAILED") await retry(draft, task, run, ending);
  else if (ending.status === "CANCELLED" && ending.keepWakes && !closedSinceWake(task, run))
    await serveAgain(draft, task, run);
  else if (ending.status !== "CANCELLED" && task && run.kind === "WORK") await countTurn(draft, task, run);
  if (!wasRunning) return;

  draft.signal(`offers:${run.agentId}`, ANY_RUN);
  if (draft.viewer?.run?.id === run.id && draft.actor?.runtime === "EXTERNAL") {
    await followWithUnclaimed(draft, run.agentId);
  }
  if (!task) return;
  if (task.nextAssigneeId) await takeOver(draft, task, run);
  for (const next of await liveRunsOf(draft, task)) {
    if (next.status !== "QUEUED") continue;
    draft.signal(`offers:${next.agentId}`, AGAIN + next.id);
    draft.signal("runs", next.agentId);
  }
}

/** Stops the work on tasks that were cancelled. The caller's own run is left to end by itself. */
export async function stopRunsOn(draft: Draft, tasks: Task[]): Promise<void> {
  for (const task of tasks) {
    for (const run of await liveRunsOf(draft, task)) {
      if (run.status !== "RUNNING" || run.kind !== "WORK" || run.id === draft.viewer?.run?.id) continue;
      await endRun(draft, run, { status: "CANCELLED", note: "The task was cancelled." });
    }
  }
}

/** Stops the assignee of a task that a person has taken. Unlike a Stop, it places no hold. */
export async function stopAssignee(draft: Draft, task: Task): Promise<void> {
  const note = `@${draft.directory.actor(task.takenById as string).handle} took the task.`;
  for (const run of await liveRunsOf(draft, task)) {
    if (run.status === "RUNNING" && run.kind === "WORK" && run.agentId === task.assigneeId)
      await endRun(draft, run, { status: "CANCELLED", note });
  }
}

/** A note or an error may quote whatever the run saw. */
async function withoutSecrets(draft: Draft, run: Run, ending: Ending): Promise<Ending> {
  const words = ending.status === "FAILED" ? ending.error : ending.note;
  if (!words || run.status !== "RUNNING") return ending;
  const mask = await maskFor(draft.core, draft.directory, run);
  const traces = (await draft.row("Lease", run.id))?.erased ?? [];
  const fit = shortened(withoutTraced(draft.core, traces, mask(words)), textLimits.summary);
  return ending.status === "FAILED" ? { ...ending, error: fit } : { ...ending, note: fit };
}

async function takeOver(draft: Draft, task: Task, run: Run): Promise<void> {
  const next = draft.directory.actor(task.nextAssigneeId as string);
  if (next.retiredAt) draft.update("Task", task, { nextAssigneeId: null });
  else await changeAssignee(draft, task, next, draft.directory.actor(run.agentId));
}

/** Keeps the counts that stop the heartbeat from waking an agent to no purpose. */
async function countTurn(draft: Draft, task: Task, run: Run): Promise<void> {
  const idle = !run.progressed && run.reasons.every((reason) => meaningOf(reason).idle);
  const idleHeartbeats = idle ? task.idleHeartbeats + 1 : run.progressed ? 0 : task.idleHeartbeats;
  draft.update("Task", task, { failedAttempts: 0, idleHeartbeats });
  if (idle && isOpen(task) && idleHeartbeats >= limitsOf(draft.project).idleHeartbeats) {
    await placeHold(
      draft,
      task,
      "NO_PROGRESS",
      `${idleHeartbeats} heartbeat runs in a row made no progress.`,
    );
  }
  if (run.status !== "NOTHING_TO_DO" || run.agentId !== task.assigneeId) return;
  const changedMeanwhile = await draft.core.db.prisma.entry.findFirst({
    where: {
      taskId: task.id,
      seq: { gt: run.wokenTo ?? 0 },
      OR: [{ runId: null }, { runId: { not: run.id } }],
    },
    orderBy: { seq: "asc" },
    select: { id: true },
  });
  if (!changedMeanwhile) draft.update("Task", task, { resting: true });
}
