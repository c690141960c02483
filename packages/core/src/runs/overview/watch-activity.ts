import { setTimeout as pause } from "node:timers/promises";
import { type Caller, type Project, subscription, visibleProjects } from "../../kernel/index.ts";

/** However busy the projects are, a subscriber hears of them at most this often. */
const PAUSE_MS = 1000;

/** The projects in which a task, a run or the spending has changed since the last message. The first has none. */
export function watchActivity(caller: Caller): AsyncIterableIterator<Project[]> {
  const { signals, directories } = caller.core;
  return subscription(
    caller,
    () => {},
    async function* (watch) {
      const followed = new Set<string>();
      watch.listenToDirectory();
      let told: number | undefined;
      for (let ids: string[] | null = []; ids; ids = await watch.next()) {
        // A new directory can come before the caller has been checked against it.
        const newest = await directories.known();
        const projects = visibleProjects(await caller.viewer.recheck(newest));
        for (const { id } of projects.filter(({ id }) => !followed.has(id))) {
          followed.add(id);
          for (const topic of [`events:${id}`, `spending:${id}`] as const)
            watch.onClose(signals.listen(topic, () => watch.notify([id])));
        }
        const changed = new Set(ids);
        const active = projects.filter(({ id }) => changed.has(id));
        if (active.length === 0 && told === newest.version) continue;
        told = newest.version;
        yield active;
        await pause(PAUSE_MS, undefined, { ref: false });
      }
    },
  );
}
