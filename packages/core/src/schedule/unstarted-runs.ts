import { type Core, type Run, secondsAfter } from "../kernel/index.ts";
import { endRun, freeRuns, inBatches } from "../runs/index.ts";

const MAX_WATCHED = 1000;

/** By run, since when every sweep has found it free to start, and found it at the head of its queue. */
export type Sightings = Map<string, { free: Date; next: Date | undefined }>;

/**
 * Fails the runs that were free to start for a whole lease and did not. A slot that happens to be
 * free at each look says nothing against a queue that moves, so only a head that stays counts.
 * Behind an external agent's stalled head, the rest of its queue goes too: nobody is there to claim it.
 */
export async function endUnstartedRuns(core: Core, earlier: Sightings): Promise<Sightings> {
  const now = core.clock.now();
  const directory = await core.directories.known();
  const isExternal = (run: Run): boolean => directory.actor(run.agentId).runtime === "EXTERNAL";
  const agents = directory.rows.actors.filter((actor) => actor.runtime);
  const { runs, admission } = await freeRuns(core, directory, agents, MAX_WATCHED);

  const sightings: Sightings = new Map();
  for (const run of runs) {
    const isNext = !admission.obstacle(run);
    // An external agent may never come, so its turn keeps no other agent off the task.
    if (isNext) admission.take(isExternal(run) ? { ...run, taskId: null } : run);
    const { free = now, next = now } = earlier.get(run.id) ?? {};
    sightings.set(run.id, { free, next: isNext ? next : undefined });
  }

  const deadline = secondsAfter(now, -core.settings.leaseSeconds);
  const overdue = (run: Run, as: "free" | "next"): boolean =>
    (sightings.get(run.id)?.[as] ?? now) <= deadline;
  const absent = new Set(
    runs.filter((run) => isExternal(run) && overdue(run, "next")).map((run) => run.agentId),
  );
  const failed = runs.filter((run) => overdue(run, absent.has(run.agentId) ? "free" : "next"));
  await inBatches(core, failed, async (draft, run) => {
    if (run.status !== "QUEUED") return;
    await endRun(draft, run, {
      status: "FAILED",
      ...(isExternal(run)
        ? { failure: "unclaimed", error: "Nobody claimed it." }
        : { failure: "outage", error: "No worker started it." }),
    });
  });
  return sightings;
}
