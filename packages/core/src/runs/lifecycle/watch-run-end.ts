import { isLive } from "../../board/index.ts";
import { type Caller, findProject, type Run, subscription } from "../../kernel/index.ts";
import { findRun } from "../find-run.ts";

/** The run, once, as soon as it has ended. */
export async function watchRunEnd(caller: Caller, reference: string): Promise<AsyncIterableIterator<Run>> {
  const { id, projectId } = await findRun(caller, reference);
  const { key } = caller.viewer.directory.project(projectId);
  return subscription(
    caller,
    (viewer) => findProject(viewer, key),
    async function* (watch) {
      watch.listen(`ended:${id}`);
      do {
        const run = await findRun(caller, id);
        if (!isLive(run)) return yield run;
      } while (await watch.next());
    },
  );
}
