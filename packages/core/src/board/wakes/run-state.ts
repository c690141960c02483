import { type Core, type FindArguments, padded, type Run, type Task } from "../../kernel/index.ts";
import { LIVE } from "./live-runs.ts";

export type Badge = "RUNNING" | "QUEUED" | "IDLE";
export type AssigneeLock = "ASSIGNEE_RUNNING" | "ASSIGNEE_QUEUED" | "OTHER_AGENT";

/** As much of a task's live runs as its state depends on. */
export const liveRunSelection = {
  where: LIVE,
  select: {
    id: true,
    projectId: true,
    taskId: true,
    agentId: true,
    kind: true,
    status: true,
    notBefore: true,
    unclaimed: true,
    askedId: true,
  },
} as const satisfies FindArguments<"Run">;

export type LiveRun = Pick<Run, keyof typeof liveRunSelection.select>;

export interface RunState {
  badge: Badge;
  assigneeLock: AssigneeLock | null;
  /** The assignee's, where the badge is QUEUED. */
  queued: LiveRun | null;
  /** When the assignee's failed attempt is retried. Until then nothing is in flight. */
  retryAt: Date | null;
  /** Nobody claimed the assignee's last run, and its wakes wait for the agent to come back. */
  unclaimed: boolean;
  /** Whoever has a running run on the task, its assignee or not. */
  runningAgentIds: string[];
}

export function assigneeLock(task: Pick<Task, "assigneeId">, liveRuns: LiveRun[]): AssigneeLock | null {
  const inFlight = liveRuns.filter((run) => run.kind === "WORK" && run.status !== "WAITING");
  const own = inFlight.filter((run) => run.agentId === task.assigneeId);
  if (own.some((run) => run.status === "RUNNING")) return "ASSIGNEE_RUNNING";
  if (own.length > 0) return "ASSIGNEE_QUEUED";
  return inFlight.length > 0 ? "OTHER_AGENT" : null;
}

export function runState(task: Pick<Task, "assigneeId" | "hold">, liveRuns: LiveRun[]): RunState {
  const lock = assigneeLock(task, liveRuns);
  const own = liveRuns.filter((run) => run.agentId === task.assigneeId);
  const waiting = task.hold ? undefined : own.find((run) => run.status === "WAITING");
  return {
    badge: lock === "ASSIGNEE_RUNNING" ? "RUNNING" : lock === "ASSIGNEE_QUEUED" ? "QUEUED" : "IDLE",
    assigneeLock: lock,
    queued: (lock === "ASSIGNEE_QUEUED" && own.find((run) => run.status === "QUEUED")) || null,
    retryAt: waiting?.notBefore ?? null,
    unclaimed: waiting?.unclaimed ?? false,
    runningAgentIds: liveRuns.flatMap((run) => (run.status === "RUNNING" ? run.agentId : [])).sort(),
  };
}

export async function liveRunsOfEach(core: Core, taskIds: readonly string[]): Promise<LiveRun[][]> {
  const byTask = new Map(taskIds.map((id): [string | null, LiveRun[]] => [id, []]));
  const runs = await core.db.prisma.run.findMany({
    where: { taskId: { in: padded(taskIds) }, ...LIVE },
    select: liveRunSelection.select,
  });
  for (const run of runs) byTask.get(run.taskId)?.push(run);
  return taskIds.map((id) => byTask.get(id) as LiveRun[]);
}

export const lockTexts: Record<AssigneeLock, string> = {
  ASSIGNEE_RUNNING: "The assignee is running on this task",
  ASSIGNEE_QUEUED: "The assignee has a queued run on this task",
  OTHER_AGENT: "Another agent has a run on this task",
};
