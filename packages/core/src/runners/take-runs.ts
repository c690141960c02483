import { z } from "zod";
import { ANY_RUN } from "../board/index.ts";
import {
  type Actor,
  type Caller,
  idsOf,
  line,
  notFound,
  permitRunner,
  reference,
  runnerOperation,
  subscription,
  write,
} from "../kernel/index.ts";
import { type Claim, handOver, Offers, takeRun } from "../runs/index.ts";
import { sessionInput } from "./contact.ts";
import { claimPrefix } from "./match-runs.ts";
import { agentsOn, callingRunner } from "./runner.ts";

export interface RunnerOffer {
  /** Null where the runner or its agents have changed, and it should connect again. */
  runId: string | null;
  taskId: string | null;
}

/** The runs of the runner's agents that can be claimed, as agents come and go. */
export function watchRunnerOffers(caller: Caller): AsyncIterableIterator<RunnerOffer> {
  const { core } = caller;
  return subscription(caller, permitRunner, async function* (watch) {
    const followed = new Map<string, { offers: Offers; stop(): void }>();
    const heard = new Map<string, Set<string>>();
    const follow = (agentId: string): Offers => {
      const stop = core.signals.listen(`offers:${agentId}`, (ids) => {
        heard.set(agentId, new Set([...(heard.get(agentId) ?? []), ...(ids.length > 0 ? ids : [ANY_RUN])]));
        watch.notify();
      });
      watch.onClose(stop);
      const offers = new Offers(core, agentId);
      followed.set(agentId, { offers, stop });
      return offers;
    };
    watch.onClose(core.directories.onChange(() => watch.notify()));

    let told: string | undefined;
    do {
      const viewer = await caller.viewer.recheck(await core.directories.known());
      const runner = callingRunner(viewer);
      const agents = agentsOn(viewer.directory, runner);
      const state = JSON.stringify([
        runner.online,
        runner.session,
        agents.map(({ id, program, model }) => [id, program, model]),
      ]);
      if (state !== told) yield { runId: null, taskId: null };
      told = state;

      const connected = idsOf(agents.filter((agent) => viewer.directory.isConnected(agent)));
      for (const [agentId, { stop }] of followed) {
        if (connected.includes(agentId)) continue;
        stop();
        followed.delete(agentId);
      }
      for (const agentId of connected) {
        const [offers, signals] = [followed.get(agentId)?.offers, heard.get(agentId)];
        heard.delete(agentId);
        if (offers && !signals) continue;
        const runs = offers
          ? await offers.after(viewer.directory, [...(signals ?? [])])
          : await follow(agentId).first(viewer.directory);
        for (const { id, taskId } of runs) yield { runId: id, taskId };
      }
    } while (await watch.next());
  });
}

export type RunnerClaim = Claim & { agent: Actor };

export const claimRunnerRun = runnerOperation(
  z.object({ run: reference, session: sessionInput, idempotencyKey: line(100) }),
  async (caller, input): Promise<RunnerClaim> => {
    const { core } = caller;
    const agentOf = (agentId: string | undefined): Actor => {
      const agents = agentsOn(caller.viewer.directory, callingRunner(caller.viewer, input.session));
      return agents.find(({ id }) => id === agentId) ?? notFound("run", input.run);
    };
    const found = await core.db.prisma.run.findFirst({
      where: { id: input.run, status: { not: "WAITING" } },
      select: { projectId: true, agentId: true },
    });
    agentOf(found?.agentId);
    const { agent, begun } = await write(caller, found?.projectId as string, async (draft) => {
      const run = await draft.run(input.run);
      const claimKey = claimPrefix(callingRunner(caller.viewer)) + input.idempotencyKey;
      return { agent: agentOf(run.agentId), begun: await takeRun(draft, run, claimKey) };
    });
    return { ...(await handOver(core, begun)), agent };
  },
);
