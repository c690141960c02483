import { type Caller, idsOf, secondsAfter, visibleProjects } from "../kernel/index.ts";
import { type RunnerUsage, usedByRunners } from "./sql.ts";

const NOTHING: RunnerUsage = { runs: 0, inputTokens: 0, cachedTokens: 0, outputTokens: 0 };

/** Of the runs that each runner began in the last seven days, in the projects that the caller can see. */
export async function weeksUsage({ core, viewer }: Caller, ids: readonly string[]): Promise<RunnerUsage[]> {
  const since = secondsAfter(core.clock.now(), -7 * 86_400);
  const used = await core.db.query(
    usedByRunners({ runnerIds: [...ids], projectIds: idsOf(visibleProjects(viewer)), since }),
  );
  return ids.map((id) => used.find((each) => each.id === id) ?? NOTHING);
}
