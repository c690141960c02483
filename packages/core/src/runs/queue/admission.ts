import type { LiveRun } from "../../board/index.ts";
import { budgetLevelAt, type Core, type Directory, type Project, type Run } from "../../kernel/index.ts";
import { spendingId } from "../budget/spending.ts";
import { runningAndSpent, type Slot, type Spent } from "../sql.ts";
import { pausedUntil, servingCredential } from "./rate-limit.ts";

export const queueTexts = {
  TASK_BUSY: "Another run is working on this task",
  AGENT_BUSY: "The agent is at its limit of runs at once",
  CREDENTIAL_BUSY: "The agent's credential is at its limit of runs at once",
  RATE_LIMITED: "The provider has asked for a pause",
  OVER_BUDGET: "The project has spent its budget",
  AWAITING_CLAIM: "The external agent has not claimed it yet",
} as const;

export type QueueReason = keyof typeof queueTexts;

type Turn = Pick<Run, "projectId" | "taskId" | "agentId">;

/** What is running and what is spent, as far as it bears on the queued runs of some projects. Queue reasons are read off it, never stored. */
export class Admission {
  private constructor(
    private readonly directory: Directory,
    private readonly now: Date,
    private readonly running: Slot[],
    private readonly spent: Spent[],
  ) {}

  static async read(core: Core, directory: Directory, projects: Project[]): Promise<Admission> {
    const now = core.clock.now();
    if (projects.length === 0) return new Admission(directory, now, [], []);
    const state = await core.db.first(
      runningAndSpent({ days: projects.map((project) => spendingId(project, now)) }),
    );
    return new Admission(directory, now, state?.running ?? [], state?.spent ?? []);
  }

  /** What keeps a queued run from starting this instant. */
  obstacle(run: Turn): QueueReason | null {
    if (run.taskId && this.running.some((other) => other.taskId === run.taskId)) return "TASK_BUSY";
    return this.agentObstacle(run.agentId) ?? (this.isOverBudget(run.projectId) ? "OVER_BUDGET" : null);
  }

  /** Null only for the moment between being free and being started by a worker. */
  queueReason(run: Turn): QueueReason | null {
    return (
      this.obstacle(run) ??
      (this.directory.actor(run.agentId).runtime === "EXTERNAL" ? "AWAITING_CLAIM" : null)
    );
  }

  agentObstacle(agentId: string): QueueReason | null {
    const credential = servingCredential(this.directory, this.directory.actor(agentId), this.now);
    if (this.freeSlots(agentId) <= 0) return "AGENT_BUSY";
    if (!credential) return null;
    if (this.slotsOf("credentialId", credential.id).length >= credential.maxConcurrentRuns)
      return "CREDENTIAL_BUSY";
    return pausedUntil(credential, this.now) ? "RATE_LIMITED" : null;
  }

  isOverBudget(projectId: string): boolean {
    const today = this.spent.find((each) => each.projectId === projectId);
    const project = this.directory.project(projectId);
    return project.costLevel === "SPENT" || budgetLevelAt(project, today) === "SPENT";
  }

  runsOn(credentialId: string): number {
    return this.slotsOf("credentialId", credentialId).length;
  }

  freeSlots(agentId: string): number {
    return this.directory.actor(agentId).maxConcurrentRuns - this.slotsOf("agentId", agentId).length;
  }

  /** The model and the lowest free slots. Two nodes that would pass a limit together choose the same, and the database refuses one. */
  take(run: Turn): Pick<Run, "model" | "credentialId" | "runnerId" | "agentSlot" | "credentialSlot"> {
    const agent = this.directory.actor(run.agentId);
    const credential = servingCredential(this.directory, agent, this.now);
    const credentialId = credential?.id ?? null;
    const slots = {
      credentialId,
      agentSlot: lowestFree(this.slotsOf("agentId", run.agentId).map((slot) => slot.agentSlot)),
      credentialSlot: credentialId
        ? lowestFree(this.slotsOf("credentialId", credentialId).map((slot) => slot.credentialSlot))
        : null,
    };
    this.running.push({ taskId: run.taskId, agentId: run.agentId, ...slots });
    if (agent.runnerId) return { ...slots, runnerId: agent.runnerId, model: agent.model };
    // The agent's own model is a name at its own provider, which a fallback need not know.
    const named = credential === this.directory.credentialOf(agent) ? agent.model : null;
    return { ...slots, runnerId: null, model: credential ? (named ?? credential.model) : null };
  }

  private slotsOf(holder: "agentId" | "credentialId", id: string): Slot[] {
    return this.running.filter((slot) => slot[holder] === id);
  }
}

function lowestFree(taken: (number | null)[]): number {
  let slot = 0;
  while (taken.includes(slot)) slot++;
  return slot;
}

/** Null for a run that is not queued. */
export async function queueReasons(
  core: Core,
  directory: Directory,
  runs: readonly LiveRun[],
): Promise<(QueueReason | null)[]> {
  const projectIds = new Set(runs.filter((run) => run.status === "QUEUED").map((run) => run.projectId));
  const admission = await Admission.read(
    core,
    directory,
    [...projectIds].map((id) => directory.project(id)),
  );
  return runs.map((run) => (run.status === "QUEUED" ? admission.queueReason(run) : null));
}
