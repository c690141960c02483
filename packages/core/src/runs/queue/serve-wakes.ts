import { ANY_RUN, isLive, LONGEST_RETRY_SECONDS, settleRun } from "../../board/index.ts";
import {
  type Core,
  type Draft,
  type FollowUps,
  idsOf,
  latestPossible,
  type Run,
  write,
} from "../../kernel/index.ts";
import { agentsWithQueue, type LocatedRun, unclaimedRuns, unsettledRuns } from "../sql.ts";
import { endAbsence } from "./absent-agents.ts";

const BATCH = 200;

/** After the directory has changed: queues the wakes of agents that are connected, and withdraws the runs of the rest. */
export async function serveWakes(core: Core): Promise<void> {
  const directory = await core.directories.fresh();
  const connected = directory.rows.actors.filter((actor) => actor.runtime && directory.isConnected(actor));
  const ids = connected.map((agent) => agent.id);
  const external = connected.filter((agent) => agent.runtime === "EXTERNAL").map((agent) => agent.id);
  const now = core.clock.now();
  const latest = latestPossible(now, LONGEST_RETRY_SECONDS);
  const unsettled = await core.db.query(unsettledRuns({ connected: ids, external, now, latest }));
  await inBatches(core, unsettled, resettle);
  // A limit may have been raised, or a delay or a day may have passed.
  const queued = await core.db.query(agentsWithQueue({ agentIds: ids }));
  if (queued.length > 0)
    core.signals.publish(
      "runs",
      queued.map(({ id }) => id),
    );
  for (const { id } of queued) core.signals.publish(`offers:${id}`, [ANY_RUN]);
}

/** Queues again what an external agent left unclaimed, now that it has shown itself. */
export async function requeueUnclaimed(core: Core, agentId: string): Promise<void> {
  await inBatches(core, await core.db.query(unclaimedRuns({ agentId })), requeue);
}

/** The same, as what follows from a write. The CEO and the Coach have runs in every project. */
export async function followWithUnclaimed(draft: Draft, agentId: string): Promise<void> {
  const runs = await draft.core.db.query(unclaimedRuns({ agentId }));
  for (const projectId of new Set(runs.map((run) => run.projectId)))
    draft.followUp(projectId, "offerUnclaimed", { agentId });
}

export async function offerUnclaimed(draft: Draft, agent: FollowUps["offerUnclaimed"]): Promise<void> {
  await forLiveRuns(draft, idsOf(await draft.core.db.query(unclaimedRuns(agent))), requeue);
}

async function requeue(draft: Draft, run: Run): Promise<void> {
  if (draft.directory.isConnected(draft.directory.actor(run.agentId))) await endAbsence(draft, run.agentId);
  return resettle(draft, draft.update("Run", run, { unclaimed: false }));
}

export async function resettle(draft: Draft, run: Run): Promise<void> {
  settleRun(draft, run.taskId ? await draft.task(run.taskId) : null, run);
}

type RunHandler = (draft: Draft, run: Run) => Promise<void>;

/** Calls `handle` for those of these runs that are still live, oldest first, many to a write. */
export async function inBatches(core: Core, located: LocatedRun[], handle: RunHandler): Promise<void> {
  for (const projectId of new Set(located.map((run) => run.projectId))) {
    const ids = located.flatMap((run) => (run.projectId === projectId ? [run.id] : [])).sort();
    for (let from = 0; from < ids.length; from += BATCH) {
      await write(core, projectId, (draft) => forLiveRuns(draft, ids.slice(from, from + BATCH), handle));
    }
  }
}

async function forLiveRuns(draft: Draft, ids: string[], handle: RunHandler): Promise<void> {
  const runs = await draft.rows("Run", ids);
  await draft.rows(
    "Task",
    runs.flatMap((run) => run.taskId ?? []),
  );
  for (const run of runs) if (isLive(run)) await handle(draft, run);
}
