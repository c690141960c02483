import { type Core, limitsOf, secondsAfter, write } from "../kernel/index.ts";
import { endRun, type Failure, revokeLease } from "../runs/index.ts";
import { type LeasedRun, leasedRuns } from "./sql.ts";

/** Fails the running runs whose lease or time has run out. Before `watchedSince`, this node was away. */
export async function endStrandedRuns(core: Core, watchedSince: Date): Promise<void> {
  const { leaseSeconds } = core.settings;
  const now = core.clock.now();
  const running = await core.db.query(leasedRuns());
  if (running.length === 0) return;
  const directory = await core.directories.fresh();
  const grace = secondsAfter(watchedSince, leaseSeconds);

  for (const run of running) {
    const { runMinutes } = limitsOf(directory.project(run.projectId));
    const hosted = run.credentialId !== null;
    const serverWasAway = run.expiresAt < grace;
    // An external agent outlives the server's outage, and gets one more lease in which to say so.
    const lapsed = now >= (serverWasAway && !hosted ? grace : run.expiresAt);
    if (lapsed && (await revokeLease(core, run))) {
      if (hosted || serverWasAway) await fail(core, run, "outage", "The server went away while it ran.");
      else await fail(core, run, "attempt", `It did not report for ${leaseSeconds} seconds.`);
    } else if (!serverWasAway && now >= secondsAfter(run.startedAt, runMinutes * 60)) {
      await fail(core, run, "attempt", `It passed the time limit of ${runMinutes} minutes.`);
    }
  }
}

function fail(core: Core, { id, projectId }: LeasedRun, failure: Failure, error: string): Promise<void> {
  return write(core, projectId, async (draft) => {
    const run = await draft.run(id);
    if (run.status === "RUNNING") await endRun(draft, run, { status: "FAILED", failure, error });
  });
}
