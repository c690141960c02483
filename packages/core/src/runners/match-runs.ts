import {
  type Core,
  type Directory,
  idsOf,
  mayHost,
  type Run,
  type Runner,
  stillHosts,
} from "../kernel/index.ts";
import { inBatches, resettle } from "../runs/index.ts";
import { interrupt } from "./interrupt-run.ts";
import { agentsOn } from "./runner.ts";
import { misaskedRuns, runningOnRunners } from "./sql.ts";

/** A claim's key begins with this, so a run tells which of its runner's processes holds it. */
export function claimPrefix({ session }: Runner): string {
  return `${session ?? ""} `;
}

/** After the directory has changed: ends the runs that their runner no longer holds, and has the rest ask the right owner. */
export async function matchRunsToRunners(core: Core): Promise<void> {
  const directory = await core.directories.current();
  if (directory.runners.size === 0) return;
  const lost = (await core.db.query(runningOnRunners())).filter((run) => whyLost(directory, run));
  await inBatches(core, lost, async (draft, run) => {
    const why = whyLost(draft.directory, run);
    if (why) await interrupt(draft, run, why);
  });

  const agents = directory.rows.runners.flatMap((runner) =>
    agentsOn(directory, runner).filter((agent) => stillHosts(directory, runner, agent)),
  );
  const ownerIds = agents.map((agent) => (directory.runnerOf(agent) as Runner).ownerId);
  await inBatches(core, await core.db.query(misaskedRuns({ agentIds: idsOf(agents), ownerIds })), resettle);
}

function whyLost(directory: Directory, run: Pick<Run, "agentId" | "runnerId" | "claimKey">): string | null {
  const agent = directory.actors.get(run.agentId);
  const runner = directory.runners.get(run.runnerId as string);
  if (!agent || !runner) return null;
  if (runner.revokedAt) return "Its runner was revoked.";
  if (agent.runnerId !== runner.id) return "The agent was taken off its runner.";
  if (!mayHost(directory, directory.actor(runner.ownerId), agent))
    return "Its runner's owner no longer has access.";
  return run.claimKey?.startsWith(claimPrefix(runner)) ? null : "Its runner was stopped. It will run again.";
}
