import { type Core, finishFollowUps, perNode } from "../kernel/index.ts";
import { serveWakes } from "../runs/index.ts";
import { endStrandedRuns } from "./stranded-runs.ts";
import { endUnstartedRuns, type Sightings } from "./unstarted-runs.ts";

/** Since when this node has been sweeping, and what it saw. Time in which it was away counts against no run. */
const watchOf = perNode((core) => ({ since: core.clock.now(), sightings: new Map() as Sightings }));

/** Call at start, and after the database was out of reach or the process was suspended. */
export function restartWatch(core: Core): void {
  Object.assign(watchOf(core), { since: core.clock.now(), sightings: new Map() });
}

/** Finds whatever a lost signal, job or process would have left stuck. */
export async function sweep(core: Core): Promise<void> {
  const watch = watchOf(core);
  await endStrandedRuns(core, watch.since);
  await finishFollowUps(core);
  await serveWakes(core);
  watch.sightings = await endUnstartedRuns(core, watch.sightings);
}
