import { type Draft, isDue, type Run, type Task } from "../../kernel/index.ts";
import { askOwner, unwillingRunner } from "../consent/ask-owner.ts";
import { isStartable } from "../tasks/task.ts";
import { announceRun } from "./announce-run.ts";
import { liveRunsOf } from "./live-runs.ts";
import { addRun, wakesOf } from "./pending-run.ts";
import { addressesAgent, meaningOf } from "./wake-reasons.ts";

/** Once the handler is done, queues the task's wakes that can be served and withdraws those that cannot. */
export function settleRuns(draft: Draft, task: Task): void {
  draft.steps.beforeCommit(`runs ${task.id}`, async () => {
    if (draft.steps.isWaiting(handStep(task))) return settleRuns(draft, task);
    for (const run of await liveRunsOf(draft, task)) settleRun(draft, task, run);
  });
}

/** The key of the step that finds out who still vouches for the task, which must come first. */
export function handStep(task: Task): string {
  return `hand ${task.id}`;
}

export function settleRun(draft: Draft, task: Task | null, run: Run): void {
  if (run.status !== "WAITING" && run.status !== "QUEUED") return;
  if (task?.takenById) {
    draft.update("Run", run, { reasons: run.reasons.filter(addressesAgent) });
    if (run.reasons.length === 0) {
      dropRun(draft, task, run, "A person has taken the task.");
      return;
    }
  }
  if (task && !isStartable(task)) {
    const reasons = run.reasons.filter((reason) => !meaningOf(reason).toStart);
    if (reasons.length === 0) {
      dropRun(draft, task, run, "The task cannot start yet.");
      return;
    }
    draft.update("Run", run, { reasons });
  }
  const askedId = ownerToAsk(draft, task, run);
  const obstacle = askedId ? "It waits for its runner's owner to approve it." : obstacleTo(draft, task, run);
  if (run.status === "WAITING") askOwner(draft, task, run, askedId);
  if (run.status === "WAITING" && !obstacle) {
    draft.update("Run", run, { status: "QUEUED", notBefore: null });
    announceRun(draft, task, run);
    draft.signal(`offers:${run.agentId}`, run.id);
  } else if (run.status === "QUEUED" && obstacle) {
    dropRun(draft, task, run, obstacle);
    askOwner(draft, task, addRun(draft, { ...nextTurn(run), notBefore: run.notBefore }), askedId);
  }
}

export const LONGEST_RETRY_SECONDS = 300;

export function awaitsRetry(run: Run, now: Date): run is Run & { notBefore: Date } {
  return run.notBefore !== null && !isDue(run.notBefore, now, LONGEST_RETRY_SECONDS);
}

/** The fields with which another run takes this one's place. */
export function nextTurn(run: Run): Parameters<typeof addRun>[1] {
  const { taskId, retrospectiveId, agentId, kind, priority, attempt, vouchedBy } = run;
  return { taskId, retrospectiveId, agentId, kind, priority, attempt, vouchedBy, ...wakesOf(run) };
}

/** Ends a run that has not started, and its wakes with it. */
export function dropRun(draft: Draft, task: Task | null, run: Run, note: string): void {
  const seen = run.status !== "WAITING";
  askOwner(draft, task, run, null);
  draft.update("Run", run, { status: "CANCELLED", note, endedAt: draft.now, wokenTo: draft.sequence.events });
  // The API shows no waiting run, so none is left behind as a cancelled one.
  if (seen) announceRun(draft, task, run);
  else draft.delete("Run", run);
}

/** Nobody is asked about work that is stopped anyway. */
function ownerToAsk({ directory, project }: Draft, task: Task | null, run: Run): string | null {
  if (project.archived || (run.kind === "WORK" && task?.hold)) return null;
  return unwillingRunner(directory, directory.actor(run.agentId), task ?? run)?.ownerId ?? null;
}

function obstacleTo({ directory, project, now }: Draft, task: Task | null, run: Run): string | null {
  const agent = directory.actor(run.agentId);
  const disconnection = directory.disconnection(agent);
  if (disconnection) return `@${agent.handle} ${disconnection}.`;
  if (project.archived) return "The project is archived.";
  if (run.kind === "WORK" && task?.hold) return "The task is on hold.";
  if (awaitsRetry(run, now)) return "Its retry is not due yet.";
  return run.unclaimed && agent.runtime === "EXTERNAL" ? "Nobody claimed it." : null;
}
