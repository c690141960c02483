import { LRUCache } from "lru-cache";
import { AGAIN, ANY_RUN, OFFERS_LAPSED } from "../../board/index.ts";
import {
  type Caller,
  isDue,
  padded,
  type Run,
  secondsAfter,
  subscription,
  visibleProjects,
} from "../../kernel/index.ts";
import { requireExternalAgent } from "../lifecycle/claim-run.ts";
import { Admission } from "./admission.ts";
import { freeRuns } from "./free-runs.ts";
import { requeueUnclaimed } from "./serve-wakes.ts";

const FIRST_OFFERS = 1000;

/**
 * Each of the agent's runs that can be claimed. Whenever a slot may have come free, the first in the queue
 * are offered, unless their offer still stands. One stands for half a lease, since a claim may get lost.
 */
export function watchAssignedRuns(caller: Caller): AsyncIterableIterator<Run> {
  const { core } = caller;
  const offeredAt = new LRUCache<string, Date>({ maxSize: FIRST_OFFERS, sizeCalculation: () => 1 });
  function* offer(runs: Run[]): Generator<Run> {
    for (const run of runs) {
      const [earlier, now] = [offeredAt.get(run.id), core.clock.now()];
      const standsFor = core.settings.leaseSeconds / 2;
      if (earlier && !isDue(secondsAfter(earlier, standsFor), now, standsFor)) continue;
      offeredAt.set(run.id, now);
      yield run;
    }
  }

  return subscription(caller, requireExternalAgent, async function* (watch) {
    await requeueUnclaimed(core, caller.viewer.actor.id);
    watch.listen(`offers:${caller.viewer.actor.id}`);
    yield* offer((await freeRuns(core, caller.viewer.directory, [caller.viewer.actor], FIRST_OFFERS)).runs);

    for (let ids = await watch.next(); ids; ids = await watch.next()) {
      if (ids.includes(OFFERS_LAPSED)) offeredAt.clear();
      for (const id of ids) if (id.startsWith(AGAIN)) offeredAt.delete(id.slice(AGAIN.length));
      const named = ids
        .filter((id) => id !== ANY_RUN && id !== OFFERS_LAPSED)
        .map((id) => id.replace(AGAIN, ""));
      const free = await Promise.all([
        ids.length === 0 || ids.includes(ANY_RUN) ? firstInQueue(caller) : [],
        named.length > 0 ? freeAmong(caller, named) : [],
      ]);
      yield* offer(free.flat());
    }
  });
}

async function firstInQueue({ core, viewer: { actor, directory } }: Caller): Promise<Run[]> {
  const { runs, admission } = await freeRuns(core, directory, [actor], actor.maxConcurrentRuns);
  return runs.slice(0, admission.freeSlots(actor.id));
}

async function freeAmong({ core, viewer }: Caller, ids: string[]): Promise<Run[]> {
  const { actor, directory } = viewer;
  const [runs, admission] = await Promise.all([
    core.db.prisma.run.findMany({
      where: { id: { in: padded(ids) } },
      orderBy: [{ priority: "asc" }, { id: "asc" }],
    }),
    Admission.read(core, directory, visibleProjects(viewer)),
  ]);
  if (!directory.isConnected(actor)) return [];
  return runs.filter((run) => run.status === "QUEUED" && !admission.obstacle(run));
}
