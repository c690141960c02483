import { LRUCache } from "lru-cache";
import { AGAIN, ANY_RUN, OFFERS_LAPSED } from "../../board/index.ts";
import {
  type Actor,
  type Core,
  type Directory,
  isDue,
  padded,
  type Run,
  secondsAfter,
} from "../../kernel/index.ts";
import { Admission } from "./admission.ts";
import { freeRuns } from "./free-runs.ts";

const FIRST_OFFERS = 1000;

/**
 * What one subscriber has been offered of one agent's runs. Whenever a slot may have come free, the first in the queue
 * are offered, unless their offer still stands. One stands for half a lease, since a claim may get lost.
 */
export class Offers {
  private readonly offeredAt = new LRUCache<string, Date>({
    maxSize: FIRST_OFFERS,
    sizeCalculation: () => 1,
  });

  constructor(
    private readonly core: Core,
    private readonly agentId: string,
  ) {}

  async first(directory: Directory): Promise<Run[]> {
    return this.offer(
      (await freeRuns(this.core, directory, [directory.actor(this.agentId)], FIRST_OFFERS)).runs,
    );
  }

  /** `ids` are those of the agent's `offers` signals since the last call. */
  async after(directory: Directory, ids: string[]): Promise<Run[]> {
    const agent = directory.actor(this.agentId);
    if (ids.includes(OFFERS_LAPSED)) this.offeredAt.clear();
    for (const id of ids) if (id.startsWith(AGAIN)) this.offeredAt.delete(id.slice(AGAIN.length));
    const named = ids
      .filter((id) => id !== ANY_RUN && id !== OFFERS_LAPSED)
      .map((id) => id.replace(AGAIN, ""));
    const free = await Promise.all([
      ids.length === 0 || ids.includes(ANY_RUN) ? this.firstInQueue(directory, agent) : [],
      named.length > 0 ? this.freeAmong(directory, agent, named) : [],
    ]);
    return this.offer(free.flat());
  }

  private offer(runs: Run[]): Run[] {
    const [now, standsFor] = [this.core.clock.now(), this.core.settings.leaseSeconds / 2];
    return runs.filter(({ id }) => {
      const earlier = this.offeredAt.get(id);
      if (earlier && !isDue(secondsAfter(earlier, standsFor), now, standsFor)) return false;
      this.offeredAt.set(id, now);
      return true;
    });
  }

  private async firstInQueue(directory: Directory, agent: Actor): Promise<Run[]> {
    const { runs, admission } = await freeRuns(this.core, directory, [agent], agent.maxConcurrentRuns);
    return runs.slice(0, admission.freeSlots(agent.id));
  }

  private async freeAmong(directory: Directory, agent: Actor, ids: string[]): Promise<Run[]> {
    const { hq, rows } = directory;
    const projects =
      agent.projectId === hq.id ? rows.projects : [directory.project(agent.projectId as string)];
    const [runs, admission] = await Promise.all([
      this.core.db.prisma.run.findMany({
        where: { id: { in: padded(ids) } },
        orderBy: [{ priority: "asc" }, { id: "asc" }],
      }),
      Admission.read(this.core, directory, projects),
    ]);
    if (!directory.isConnected(agent)) return [];
    return runs.filter((run) => run.status === "QUEUED" && !admission.obstacle(run));
  }
}
