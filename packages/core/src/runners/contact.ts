import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import {
  type Core,
  latestPossible,
  planLimitsOf,
  type Runner,
  runnerOperation,
  secondsAfter,
  write,
} from "../kernel/index.ts";
import { requeueUnclaimed } from "../runs/index.ts";
import { machineInput } from "../team/index.ts";
import { matchRunsToRunners } from "./match-runs.ts";
import { agentsOn, callingRunner } from "./runner.ts";

export const sessionInput = z.string().regex(/^[\w-]{1,64}$/, "must be up to 64 letters, digits and dashes");

/** A runner calls this when it starts, with `takeOver`, and then several times in each lease. */
export const connectRunner = runnerOperation(
  machineInput.extend({ session: sessionInput, takeOver: z.boolean().nullish() }),
  async (caller, { takeOver, ...said }): Promise<Runner> => {
    const { core } = caller;
    const check = (): Runner => callingRunner(caller.viewer, takeOver ? undefined : said.session);
    const { id, online, session, machine, programs } = check();
    await core.db.prisma.runner.updateMany({ where: { id }, data: { lastContactAt: core.clock.now() } });
    if (!online || !isDeepStrictEqual(said, { session, machine, programs })) {
      await write(caller, caller.viewer.directory.hq.id, (draft) =>
        draft.update("Runner", check(), { ...said, online: true }),
      );
    }
    const runner = callingRunner(caller.viewer);
    for (const agent of agentsOn(caller.viewer.directory, runner)) await requeueUnclaimed(core, agent.id);
    return runner;
  },
);

export const disconnectRunner = runnerOperation(z.object({ session: sessionInput }), (caller, { session }) =>
  write(caller, caller.viewer.directory.hq.id, (draft): boolean => {
    const runner = callingRunner(caller.viewer);
    if (runner.session === session) draft.update("Runner", runner, { online: false, session: null });
    return runner.session === session;
  }),
);

/** Notes who has gone silent, and whose usage limit has reset. Before `since`, this node was away. */
export async function sweepRunners(core: Core, since: Date): Promise<void> {
  const directory = await core.directories.current();
  if (directory.runners.size === 0) return;
  const now = core.clock.now();
  const silentFrom = secondsAfter(now, -core.settings.leaseSeconds);
  const isSilent = ({ online, lastContactAt }: Runner): boolean =>
    online &&
    since <= silentFrom &&
    (!lastContactAt || lastContactAt <= silentFrom || lastContactAt > latestPossible(now, 0));
  const standingLimits = (runner: Runner): [string, string][] =>
    [...planLimitsOf(runner)].filter(([, resetsAt]) => new Date(resetsAt) > now);
  const isDue = (runner: Runner): boolean =>
    isSilent(runner) || standingLimits(runner).length < planLimitsOf(runner).size;

  const live = { revokedAt: null };
  if ((await core.db.prisma.runner.findMany({ where: live })).some(isDue)) {
    await write(core, directory.hq.id, async (draft) => {
      for (const runner of (await draft.find("Runner", live)).filter(isDue)) {
        const limits = Object.fromEntries(standingLimits(runner));
        draft.update("Runner", runner, { limits, online: runner.online && !isSilent(runner) });
      }
    });
  }
  await matchRunsToRunners(core);
}
