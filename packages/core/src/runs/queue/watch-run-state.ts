import { findTask, liveRunsOfEach, type RunState, runState } from "../../board/index.ts";
import { type Caller, findProject, subscription } from "../../kernel/index.ts";
import { queueReasons } from "./admission.ts";

/** The present state, then each that differs from the last. */
export async function watchRunState(
  caller: Caller,
  reference: string,
): Promise<AsyncIterableIterator<RunState>> {
  const { core } = caller;
  const { id, projectId } = await findTask(caller, reference);
  const { key } = caller.viewer.directory.project(projectId);
  return subscription(
    caller,
    (viewer) => findProject(viewer, key),
    async function* (watch) {
      let state: RunState | undefined;
      let told = "";
      let seen = await core.feeds.head(projectId);
      const { feed, leave } = core.feeds.join(projectId, () => {
        const from = seen;
        seen = Math.max(seen, feed.head);
        for (let seq = from + 1; seq <= seen; seq++) {
          if ((feed.recent.get(seq)?.task.id ?? id) === id) return watch.notify();
        }
      });
      watch.onClose(leave);
      // A queue reason also depends on other tasks, on the directory and on the time.
      for (const topic of ["runs", "directory"] as const) watch.listen(topic, () => state?.badge !== "IDLE");
      do {
        state = undefined;
        const [task, [runs = []]] = await Promise.all([findTask(caller, id), liveRunsOfEach(core, [id])]);
        state = runState(task, runs);
        const [reason] = await queueReasons(
          core,
          caller.viewer.directory,
          state.queued ? [state.queued] : [],
        );
        const shown = `${state.badge} ${state.assigneeLock} ${reason} ${state.retryAt?.getTime()} ${state.unclaimed} ${state.runningAgentIds}`;
        if (shown !== told) yield state;
        told = shown;
      } while (await watch.next());
    },
  );
}
