import type { Core, Directory } from "../../../kernel/index.ts";
import { costlyBranches, tasksSplitTwice, unreadDocuments } from "../sql.ts";
import { type Counted, counting, type Week } from "./signal.ts";

const PATHS_KEPT = 20;

/**
 * The open branch that took most of the week's runs. The Coach's reviews are not counted. A standing task is open
 * for ever, so each of its rounds is a branch of its own.
 */
export async function effort(core: Core, { project, limits, from, to, since }: Week): Promise<Counted[]> {
  const branches = await core.db.query(
    costlyBranches({
      projectId: project.id,
      from,
      to,
      runs: limits.effortRuns,
      percent: limits.effortPercent,
    }),
  );
  return branches.map(({ taskId, runs, total }) => ({
    kind: "EFFORT",
    taskId,
    taskIds: [taskId],
    value: runs,
    figure: `${counting(runs, "run")} ${since}, ${Math.round((runs / total) * 100)}% of the project's`,
  }));
}

/** Tasks whose new sub-tasks have split again. A sub-task is gained by being filed or moved there. */
export async function fanOut(core: Core, { project, limits, from, to, since }: Week): Promise<Counted[]> {
  const tasks = await core.db.query(
    tasksSplitTwice({ projectId: project.id, from, to, subtasks: limits.fanOutSubtasks }),
  );
  return tasks.map(({ taskId, subtasks, theirs }) => ({
    kind: "FAN_OUT",
    taskId,
    taskIds: [taskId],
    value: subtasks,
    figure: `${counting(subtasks, "new sub-task")} ${since}, which gained ${theirs} of their own`,
  }));
}

/** Tasks that went back from review, or were reopened, again and again. */
export async function rework(core: Core, { project, limits, from, to, since }: Week): Promise<Counted[]> {
  const tasks = await core.db.prisma.verdict.groupBy({
    by: "taskId",
    where: { projectId: project.id, createdAt: { gte: from, lte: to }, kind: { not: "FINISHED" } },
    having: { id: { _count: { gte: limits.reworkTimes } } },
    _count: true,
  });
  return tasks.map(({ taskId, _count: times }) => ({
    kind: "REWORK",
    taskId,
    taskIds: [taskId],
    value: times,
    figure: `sent back or reopened ${counting(times, "time")} ${since}`,
  }));
}

/**
 * The documents that work on the project's tasks added, and that nobody else has opened or edited. The signal goes to
 * the task that made most of them; for a round, that is its standing task.
 */
export async function unreadOutput(core: Core, week: Week, directory: Directory): Promise<Counted[]> {
  const { project, limits, from, to, since } = week;
  const unread = await core.db.query(unreadDocuments({ projectId: project.id, from, to }));
  if (unread.length < limits.unreadDocuments) return [];

  const taskIds = tally(unread.map(({ taskId }) => taskId)).map(([id]) => id);
  const authors = tally(unread.map(({ authorId }) => authorId)).map(
    ([id, count]) => `${count} by @${directory.actor(id).handle}`,
  );
  return [
    {
      kind: "UNREAD_OUTPUT",
      taskId: taskIds[0] as string,
      taskIds,
      paths: unread.slice(0, PATHS_KEPT).map(({ path }) => path),
      value: unread.length,
      figure: `${counting(unread.length, "new document")} ${since} that nobody but their author has opened: ${authors.join(", ")}`,
    },
  ];
}

/** The most frequent first, and among equals the newest. */
function tally(ids: string[]): [string, number][] {
  const counts = new Map<string, number>();
  for (const id of ids) counts.set(id, (counts.get(id) ?? 0) + 1);
  return [...counts].sort(([a, timesA], [b, timesB]) => timesB - timesA || (a < b ? 1 : -1));
}
