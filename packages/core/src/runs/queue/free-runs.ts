import { type Actor, type Core, type Directory, idsOf, type Run } from "../../kernel/index.ts";
import { firstQueued } from "../sql.ts";
import { Admission } from "./admission.ts";

/** For each of these agents, its first queued runs that could start now; all of them by priority, then age. */
export async function freeRuns(
  core: Core,
  directory: Directory,
  agents: Actor[],
  each: number,
): Promise<{ runs: Run[]; admission: Admission }> {
  const admission = await Admission.read(core, directory, directory.rows.projects);
  const ready = agents.filter((agent) => directory.isConnected(agent) && !admission.agentObstacle(agent.id));
  if (ready.length === 0) return { runs: [], admission };
  const funded = directory.rows.projects.map(({ id }) => id).filter((id) => !admission.isOverBudget(id));
  const runs = await core.db.query(firstQueued({ agentIds: idsOf(ready), projectIds: funded, each }));
  return { runs, admission };
}
