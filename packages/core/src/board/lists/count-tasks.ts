import type { Caller, Project } from "../../kernel/index.ts";
import { type TaskFilter, tasksWhere } from "./task-filter.ts";

const columns = { status: "status", assignee: "assigneeId", priority: "priority" } as const;

export const countedBy = Object.keys(columns) as (keyof typeof columns)[];

export interface TaskCount {
  projectId: string;
  /** A status, a handle or a priority. */
  group: string;
  count: number;
}

/** The largest groups first. The caller has found the projects, and so can see them. */
export async function countTasks(
  { core, viewer: { directory } }: Caller,
  projects: Project[],
  filter: TaskFilter,
  by: keyof typeof columns,
): Promise<TaskCount[]> {
  const groups = await core.db.prisma.task.groupBy({
    by: ["projectId", columns[by]],
    where: tasksWhere(directory, projects, filter, core.clock.now()),
    _count: true,
  });
  return groups
    .map((row) => ({
      projectId: row.projectId,
      group: by === "assignee" ? `@${directory.actor(row.assigneeId).handle}` : row[by],
      count: row._count,
    }))
    .sort((a, b) => b.count - a.count || a.group.localeCompare(b.group));
}
