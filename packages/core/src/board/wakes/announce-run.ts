import type { Actor, Draft, Run, Task } from "../../kernel/index.ts";
import { isLive } from "./live-runs.ts";

/** Tells subscribers and workers that a run has changed. One event for each run and write. */
export function announceRun(draft: Draft, task: Task | null, run: Run): void {
  if (!isLive(run)) draft.signal(`ended:${run.id}`);
  if (!draft.steps.isFirst(`announce ${run.id}`)) return;
  if (task) draft.emit("RUN", task, { run });
  draft.signal("runs", run.agentId);
}

/** Something that kept these agents' queued runs waiting may be gone. */
export function signalFreedRuns(draft: Draft, agents: Actor[]): void {
  for (const agent of agents) {
    draft.signal("runs", agent.id);
    draft.signal(`offers:${agent.id}`, ANY_RUN);
  }
}

/** In an `offers` signal, in place of a run's id. */
export const ANY_RUN = "any";

/** In an `offers` signal, before the id of a run whose task was busy: any earlier offer of it has lapsed. */
export const AGAIN = "again ";

/** In an `offers` signal: the agent could not claim what it was offered so far, and may have dropped it. */
export const OFFERS_LAPSED = "lapsed";
