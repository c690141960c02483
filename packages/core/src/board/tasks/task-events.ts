import {
  type Caller,
  findProject,
  giveWay,
  notFound,
  numberCursor,
  refuse,
  subscription,
  type TaskEvent,
} from "../../kernel/index.ts";
import { findTask } from "./find-task.ts";

/** How far a subscriber that was live may fall behind before it is told to resume. */
const MAX_LAG = 5000;
/** More events than an ordinary write makes. */
const BURST = 16;

/** Each event after the cursor, or from now on, once and in order. */
export async function watchTaskEvents(
  caller: Caller,
  input: { project: string; task?: string | null | undefined; after?: string | null | undefined },
): Promise<AsyncIterableIterator<TaskEvent>> {
  const { feeds } = caller.core;
  const project = findProject(caller.viewer, input.project);
  const task = input.task ? await findTask(caller, input.task) : undefined;
  if (task && task.projectId !== project.id) notFound(`task in ${project.key} named`, input.task as string);
  const start = await feeds.head(project.id);
  let cursor = input.after == null ? start : numberCursor(input.after);
  if (cursor > start)
    refuse("BAD_INPUT", `${project.key} has no event ${cursor} yet. Start again from its \`eventCursor\`.`);

  return subscription(
    caller,
    (viewer) => findProject(viewer, project.key),
    async function* (watch) {
      const { feed, leave } = feeds.join(project.id, () => watch.notify());
      watch.onClose(leave);
      // The feed's events show a task as it was then, so everything up to here is replayed from the table.
      const replayUntil = await feeds.head(project.id);
      let wasLive = false;
      do {
        while (!watch.closed && cursor < Math.max(replayUntil, feed.head)) {
          const live = cursor >= replayUntil ? feed.recent.get(cursor + 1) : undefined;
          if (live) {
            cursor = live.seq;
            if (feed.head - cursor > BURST) await giveWay();
            if (!task || live.task.id === task.id) yield live;
            continue;
          }
          if (wasLive && feed.head - cursor > MAX_LAG) {
            refuse(
              "UNAVAILABLE",
              "You have fallen too far behind. Subscribe again with `after` set to your last cursor.",
            );
          }
          const stored = await feeds.replay(feed, {
            projectId: project.id,
            taskId: task?.id,
            after: cursor,
            since: replayUntil,
          });
          for (const event of stored.events) {
            await giveWay();
            yield event;
          }
          cursor = stored.upTo;
        }
        wasLive = true;
      } while (await watch.next());
    },
  );
}
