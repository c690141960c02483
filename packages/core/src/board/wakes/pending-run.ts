import { type Draft, newId, type Run, type Task } from "../../kernel/index.ts";
import { announceRun } from "./announce-run.ts";
import { liveRunsOf } from "./live-runs.ts";

/** What a run keeps of the wakes that it serves, and passes on if it cannot serve them. */
export type Wakes = Pick<Run, "reasons" | "wokenFrom" | "byPerson">;

export async function pendingRun(
  draft: Draft,
  task: Task,
  agentId: string,
  kind: Run["kind"],
): Promise<Run | undefined> {
  const runs = await liveRunsOf(draft, task);
  return runs.find((run) => run.agentId === agentId && run.kind === kind && run.status !== "RUNNING");
}

/** Adds wakes to the agent's one pending run on the task, which is made if there is none. Settle the task afterwards. */
export async function keepWakes(
  draft: Draft,
  task: Task,
  agentId: string,
  kind: Run["kind"],
  wakes: Wakes,
): Promise<Run> {
  const run = await pendingRun(draft, task, agentId, kind);
  if (!run)
    return addRun(draft, { taskId: task.id, priority: task.priority, agentId, kind, ...wakesOf(wakes) });
  const reasons = [...new Set([...run.reasons, ...wakes.reasons])];
  const gainedReason = reasons.length > run.reasons.length;
  draft.update("Run", run, {
    reasons,
    wokenFrom: Math.min(run.wokenFrom, wakes.wokenFrom),
    byPerson: run.byPerson || wakes.byPerson,
  });
  if (gainedReason && run.status === "QUEUED") announceRun(draft, task, run);
  return run;
}

export function wakesOf({ reasons, wokenFrom, byPerson }: Wakes): Wakes {
  return { reasons, wokenFrom, byPerson };
}

/** A run begins as WAITING; settling decides whether it is queued. */
export function addRun(draft: Draft, fields: Pick<Run, "agentId" | "kind" | "reasons"> & Partial<Run>): Run {
  return draft.insert("Run", {
    id: newId(),
    projectId: draft.project.id,
    taskId: null,
    retrospectiveId: null,
    status: "WAITING",
    priority: "NORMAL",
    wokenFrom: draft.sequence.events,
    wokenTo: null,
    byPerson: false,
    unclaimed: false,
    askedId: null,
    vouchedBy: [],
    attempt: 1,
    notBefore: null,
    credentialId: null,
    runnerId: null,
    model: null,
    agentSlot: null,
    credentialSlot: null,
    memoryCommit: null,
    claimKey: null,
    progressed: false,
    inputTokens: 0,
    cachedTokens: 0,
    tokensEstimated: false,
    outputTokens: 0,
    cost: null,
    note: null,
    error: null,
    createdAt: draft.now,
    startedAt: null,
    endedAt: null,
    ...fields,
  });
}
