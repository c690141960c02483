import { setMaxListeners } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import type { Core, Directory, Run } from "@dugout/core/kernel";
import { type BegunRun, renewLease, startHostedRuns } from "@dugout/core/runs";
import { Mutex } from "async-mutex";
import { ReplayHost } from "../replays/host-replays.ts";
import { Dispatcher } from "./dispatcher.ts";
import type { QueueSettings } from "./run-queue.ts";

export interface Hosting {
  /** Happens by itself while runs are going. Call it before a sweep too, in case the clock has jumped. */
  renewLeases(): Promise<void>;
  /** Starts no more runs, and gives those that are going this long to end. */
  windDown(seconds: number): Promise<void>;
  /** Ends this node's runs as an outage, which costs them no attempt. */
  stop(): Promise<void>;
}

/** Executes the runs of MODEL and ACP agents on this node. */
export function startHosting(core: Core, settings: QueueSettings): Hosting {
  const running = new Map<Run, Promise<void>>();
  const shutdown = new AbortController();
  const draining = new Mutex();
  const replays = new ReplayHost(core, shutdown.signal, () => void look());
  let windingDown = false;
  setMaxListeners(0, shutdown.signal);

  const execute = async (begun: BegunRun): Promise<void> => {
    try {
      await (await import("./execute-run.ts")).executeRun(core, begun, shutdown.signal);
    } catch (err) {
      core.log.warn({ err, run: begun.run.id }, "could not end a run; its lease will run out");
    } finally {
      running.delete(begun.run);
    }
  };
  const drain = async (): Promise<void> => {
    if (windingDown || !settings.executes) return;
    for await (const begun of startHostedRuns(core)) {
      running.set(begun.run, execute(begun));
      if (windingDown) return;
    }
    await replays.drain();
  };
  const look = (): Promise<void> =>
    draining.runExclusive(drain).catch((err) => core.log.warn({ err }, "could not start runs"));
  const dispatcher = new Dispatcher(core, settings, look);

  const renewLeases = async (): Promise<void> => {
    for (const run of [...running.keys()]) {
      // A run that another node ended stops here even if that signal was lost.
      if (!(await renewLease(core, run))) core.signals.receive(`ended:${run.id}`, []);
    }
    await replays.renew();
  };
  const renewal = setInterval(
    () => renewLeases().catch((err) => core.log.warn({ err }, "could not renew leases")),
    (core.settings.leaseSeconds * 1000) / 4,
  );

  const listeners = [
    core.signals.listen("runs", (agentIds) => {
      if (concernsHosted(core.directories.newest, agentIds)) dispatcher.request();
    }),
    // With no ids it is a node's look after lost signals, for which the sweep stands in.
    core.signals.listen("replays", (projectIds) => projectIds.length > 0 && dispatcher.request()),
  ];
  const stopListening = (): void => {
    for (const stop of listeners) stop();
  };
  void draining
    .runExclusive(() => replays.clear())
    .catch((err) => core.log.warn({ err }, "could not clear replays' folders"));

  return {
    renewLeases,
    async windDown(seconds) {
      windingDown = true;
      stopListening();
      await dispatcher.stop();
      await draining.waitForUnlock();
      await Promise.race([Promise.all(running.values()), delay(seconds * 1000, null, { ref: false })]);
    },
    async stop() {
      windingDown = true;
      stopListening();
      shutdown.abort();
      await dispatcher.stop();
      await draining.waitForUnlock();
      await Promise.all([...running.values(), ...replays.running.values()]);
      await replays.clear();
      clearInterval(renewal);
    },
  };
}

/** A disconnected agent counts too: the run that it has just ended may have held up another's. */
function concernsHosted(directory: Directory | undefined, agentIds: string[]): boolean {
  if (!directory) return true;
  if (directory.rows.credentials.length === 0) return false;
  return agentIds.length === 0 || agentIds.some((id) => directory.actors.get(id)?.runtime !== "EXTERNAL");
}
