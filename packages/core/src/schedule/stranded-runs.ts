import { type Core, latestPossible, limitsOf, secondsAfter, write } from "../kernel/index.ts";
import { loseRun } from "../runners/index.ts";
import { endRun, type Failure, revokeLease } from "../runs/index.ts";
import { type LeasedRun, watchLeasedRuns } from "./sql.ts";

/** Fails the running runs whose lease or time has run out. Before `since`, this node was away. */
export async function endStrandedRuns(
  core: Core,
  { since, slept }: { since: Date; slept: boolean },
): Promise<void> {
  const { leaseSeconds } = core.settings;
  const now = core.clock.now();
  const running = await core.db.query(
    watchLeasedRuns({
      now,
      since,
      latest: latestPossible(now, leaseSeconds),
      renewed: secondsAfter(now, leaseSeconds),
    }),
  );
  if (running.length === 0) return;
  const directory = await core.directories.fresh();
  const grace = secondsAfter(since, leaseSeconds);

  for (const run of running) {
    const { runMinutes } = limitsOf(directory.project(run.projectId));
    const hosted = run.credentialId !== null;
    const serverWasAway = run.expiresAt < grace;
    // An external agent outlives the server's outage, and any run outlives its sleep. They get one more lease to say so.
    const lapsed = now >= (serverWasAway && (slept || !hosted) ? grace : run.expiresAt);
    if (lapsed && (await revokeLease(core, run))) {
      if (hosted || serverWasAway) await fail(core, run, "outage", "The server went away while it ran.");
      else if (run.runnerId) await loseRun(core, run);
      else await fail(core, run, "attempt", `It did not report for ${leaseSeconds} seconds.`);
    } else if (!serverWasAway && run.watchedSeconds >= runMinutes * 60) {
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
