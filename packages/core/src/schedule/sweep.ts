import { finishErasures, wakeThoseDue } from "../board/index.ts";
import { type Core, finishFollowUps, perNode } from "../kernel/index.ts";
import { sweepRunners } from "../runners/index.ts";
import { reportAbsentAgents, reviewBudgets, serveWakes } from "../runs/index.ts";
import { sweepTokens } from "../team/index.ts";
import { sweepReplays } from "../trials/index.ts";
import { endStrandedRuns } from "./stranded-runs.ts";
import { endUnstartedRuns, type Sightings } from "./unstarted-runs.ts";

interface NodeWatch {
  since: Date;
  /** The process lived on while it was away, and so may the runs that it hosts. */
  slept: boolean;
  lastSweep: Date;
  sightings: Sightings;
}

/** Since when this node has been sweeping, and what it saw. Time in which it was away counts against no run. */
const watchOf = perNode((core) => newWatch(core, false));

function newWatch({ clock }: Core, slept: boolean): NodeWatch {
  return { since: clock.now(), slept, lastSweep: clock.now(), sightings: new Map() };
}

/** Call at start, and after the database was out of reach or the process was suspended. */
export function restartWatch(core: Core, { slept = false } = {}): void {
  Object.assign(watchOf(core), newWatch(core, slept));
}

/** Finds whatever a lost signal, job or process would have left stuck. */
export async function sweep(core: Core): Promise<void> {
  const watch = watchOf(core);
  // After the clock was set back, all that this node has seen would lie ahead.
  if (core.clock.now() < watch.lastSweep) restartWatch(core, { slept: true });
  watch.lastSweep = core.clock.now();
  await sweepRunners(core, watch.since);
  await endStrandedRuns(core, watch);
  await finishFollowUps(core);
  await sweepTokens(core);
  await reviewBudgets(core);
  await wakeThoseDue(core);
  await serveWakes(core);
  watch.sightings = await endUnstartedRuns(core, watch.sightings);
  await reportAbsentAgents(core);
  await finishErasures(core);
  await sweepReplays(core);
}
