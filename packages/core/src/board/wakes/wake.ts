import { type Actor, type Draft, type Entry, limitsOf, type Task } from "../../kernel/index.ts";
import { noteSummons } from "../consent/vouchers.ts";
import { placeHold } from "../holds/holds.ts";
import { tellTaker } from "../taking/tell-taker.ts";
import { endRest } from "../tasks/resting.ts";
import { isOpen, isStartable } from "../tasks/task.ts";
import { liveRunsOf } from "./live-runs.ts";
import { keepWakes, pendingRun } from "./pending-run.ts";
import { dropRun, settleRuns } from "./settle-runs.ts";
import { addressesAgent, meaningOf, type WakeReason } from "./wake-reasons.ts";

/** In `Entry.woke`, for a comment that woke whoever has the task. */
export const THE_ASSIGNEE = "assignee";

interface Cause {
  /** Added or edited in this same write. */
  comment?: Entry | undefined;
  /** The draft's actor unless given. */
  by?: Actor | null;
}

/** Stores a wake with its cause. Returns why the agent will not run for now, or null if it will. */
export async function wake(
  draft: Draft,
  task: Task,
  agent: Actor,
  reason: WakeReason,
  cause: Cause = {},
): Promise<string | null> {
  const { directory } = draft;
  const { comment, by = draft.actor } = cause;
  const { run: kind, unaddressed, summons } = meaningOf(reason);
  const byPerson = by?.kind === "PERSON";
  if (task.takenById && !addressesAgent(reason)) {
    await tellTaker(draft, task, reason);
    return "a person has taken the task";
  }
  if (agent.retiredAt) return "it is retired";
  if (kind === "WORK") {
    if (by === agent && draft.viewer?.run?.taskId === task.id) return "an agent does not wake itself";
    if (!isOpen(task) && !byPerson && by !== directory.coach)
      return "the task is closed, and only people wake agents there";
    endRest(draft, task);
    const what = reason === "WAKE_LATER" ? "Agents have woken themselves or each other" : undefined;
    if (by?.kind === "AGENT") await countHandOff(draft, task, agent, what);
  }

  if (byPerson && summons) noteSummons(draft, task, by.id);
  const wokenFrom = comment?.seq ?? draft.sequence.events + 1;
  const run = await keepWakes(draft, task, agent.id, kind, { reasons: [reason], wokenFrom, byPerson });
  draft.update("Run", run, { unclaimed: false, ...(byPerson && { notBefore: null }) });
  if (comment) {
    draft.update("Entry", comment, {
      woke: [...new Set([...comment.woke, unaddressed ? THE_ASSIGNEE : agent.id])],
    });
  }
  settleRuns(draft, task);

  const disconnection = directory.disconnection(agent);
  if (disconnection) return `it ${disconnection}, and will run once it is connected`;
  return kind === "WORK" && task.hold ? "the task is on hold, and it will run once that is released" : null;
}

/** Wakes the assignee to get on with the task, if the task can start. */
export async function wakeToStart(
  draft: Draft,
  task: Task,
  reason: "ASSIGNED" | "UNBLOCKED" | "HEARTBEAT",
  by: Actor | null = draft.actor,
): Promise<void> {
  if (isStartable(task)) await wake(draft, task, draft.directory.actor(task.assigneeId), reason, { by });
}

/** Moves the wakes that one agent had as the assignee to the next. */
export async function passWakes(draft: Draft, task: Task, from: Actor, to: Actor): Promise<void> {
  const run = await pendingRun(draft, task, from.id, "WORK");
  if (!run) return;
  const passed = run.reasons.filter((reason) => meaningOf(reason).for === "assignee");
  if (passed.length > 0) await keepWakes(draft, task, to.id, "WORK", { ...run, reasons: passed });
  if (passed.length === run.reasons.length) dropRun(draft, task, run, `The task went to @${to.handle}.`);
  else draft.update("Run", run, { reasons: run.reasons.filter((reason) => !passed.includes(reason)) });
  settleRuns(draft, task);
}

/** Takes back the wakes for a reason that no longer holds. A run that has no other is dropped with `note`. */
export async function dropWakes(draft: Draft, task: Task, reason: WakeReason, note: string): Promise<void> {
  for (const run of await liveRunsOf(draft, task)) {
    if (run.status === "RUNNING" || !run.reasons.includes(reason)) continue;
    if (run.reasons.length === 1) dropRun(draft, task, run, note);
    else draft.update("Run", run, { reasons: run.reasons.filter((each) => each !== reason) });
  }
}

/** One act that wakes an agent for several reasons, such as a reply that also mentions it, is one hand-off. */
export async function countHandOff(
  draft: Draft,
  task: Task,
  agent: Actor,
  what = "Agents have woken each other",
): Promise<void> {
  if (!draft.steps.isFirst(`hand-off ${task.id} ${agent.id}`)) return;
  const limit = limitsOf(draft.project).handOffs;
  if (task.handOffs < limit) draft.update("Task", task, { handOffs: task.handOffs + 1 });
  else
    await placeHold(draft, task, "HAND_OFF_LIMIT", `${what} ${limit} times since a person last commented.`);
}
