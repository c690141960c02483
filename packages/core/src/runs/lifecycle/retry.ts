import {
  addRun,
  addToInboxes,
  dropRun,
  isOpen,
  keepWakes,
  LONGEST_RETRY_SECONDS,
  nextTurn,
  pendingRun,
  placeHold,
  postNotice,
  settleRun,
  settleRuns,
} from "../../board/index.ts";
import { type Draft, limitsOf, type Run, secondsAfter, type Task } from "../../kernel/index.ts";

/**
 * `attempt` is retried a few times and `permanent` not at all. The others are not the run's doing,
 * cost no attempt, and are served again as soon as that is possible.
 */
export type Failure = "attempt" | "permanent" | "credential" | "outage" | "unclaimed";

const RETRY_SECONDS = [60, LONGEST_RETRY_SECONDS];

export async function retry(
  draft: Draft,
  task: Task | null,
  run: Run,
  ending: { error: string; failure: Failure },
): Promise<void> {
  const { error, failure } = ending;
  const handle = draft.directory.actor(run.agentId).handle;
  const tell = (next: string): unknown =>
    task && postNotice(draft, task, `@${handle}'s run failed: ${error} ${next}`.trim());
  if (closedSinceWake(task, run)) {
    tell("");
    return;
  }

  const personWaits = task && (await pendingRun(draft, task, run.agentId, run.kind))?.byPerson;
  const next = await serveAgain(draft, task, run);
  if (failure === "unclaimed") draft.update("Run", next, { unclaimed: true });
  if (failure !== "attempt" && failure !== "permanent") {
    tell(failure === "unclaimed" ? "It is offered again when the agent is back." : "It will run again.");
    return;
  }

  const counted = task && run.kind === "WORK" ? task : null;
  const attempts = counted ? counted.failedAttempts + 1 : run.attempt;
  if (counted) draft.update("Task", counted, { failedAttempts: attempts });
  if (failure === "attempt" && attempts < limitsOf(draft.project).attempts) {
    const seconds = personWaits ? 0 : (RETRY_SECONDS[Math.min(attempts, RETRY_SECONDS.length) - 1] as number);
    draft.update("Run", next, {
      attempt: run.attempt + 1,
      notBefore: seconds ? secondsAfter(draft.now, seconds) : null,
    });
    tell(
      seconds && !task?.nextAssigneeId ? `It will be retried in ${seconds / 60} min.` : "It will run again.",
    );
    return;
  }

  tell("");
  const why =
    failure === "permanent"
      ? "A run failed in a way that no retry can mend."
      : `${attempts === 1 ? "One attempt" : `${attempts} attempts in a row`} failed.`;
  if (counted) return placeHold(draft, counted, "FAILED_RUNS", why, run);
  if (next.status === "WAITING" && !personWaits) dropRun(draft, task, next, why);
  const text = `The Coach could not finish its ${run.kind === "HISTORY" ? "study of past reviews" : run.kind.toLowerCase()}. ${why} The last: ${error}`;
  addToInboxes(draft, draft.directory.adminsOf(draft.project), {
    kind: "PROBLEM",
    text,
    ...(task ? { task } : { subjectId: run.id }),
  });
}

/** Its task has closed since it was woken, so there is nothing to run again. Only a person's wake outlasts that. */
export function closedSinceWake(task: Task | null, run: Run): boolean {
  return task !== null && run.kind === "WORK" && !isOpen(task) && (run.progressed || !run.byPerson);
}

/** Passes the wakes of a run that could not serve them to the agent's next. */
export async function serveAgain(draft: Draft, task: Task | null, run: Run): Promise<Run> {
  if (task) {
    settleRuns(draft, task);
    const next = await keepWakes(draft, task, run.agentId, run.kind, run);
    return draft.update("Run", next, { attempt: run.attempt });
  }
  const next = addRun(draft, nextTurn(run));
  draft.steps.beforeCommit(`runs ${next.id}`, () => settleRun(draft, null, next));
  return next;
}
