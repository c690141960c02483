import {
  type Caller,
  type Core,
  notFound,
  type Page,
  type PageRequest,
  type Priority,
  type Project,
  readPages,
  readSqlPage,
  type Task,
  type TaskKind,
  type TaskStatus,
} from "../../kernel/index.ts";
import { all, type Sql, sql } from "../../kernel/store/sql.ts";

type Optional<T> = { [K in keyof T]?: T[K] | null | undefined };

export type TaskFilter = Optional<{
  status: TaskStatus[];
  priority: Priority[];
  /** A handle. */
  assignee: string;
  kind: TaskKind;
  topLevel: boolean;
}>;

/** Newest first. The caller has found the project, and so can see it. */
export function listTasks(
  { core, viewer }: Caller,
  project: Project,
  request: TaskFilter & PageRequest,
): Promise<Page<Task>> {
  const { assignee, priority, kind, topLevel } = request;
  const agent = assignee && (viewer.directory.agentIn(project, assignee) ?? notFound("agent", assignee));
  const where = all(
    sql`"projectId" = ${project.id}`,
    inStatus(request.status),
    agent && sql`"assigneeId" = ${agent.id}`,
    priority && sql`priority = ANY(${priority})`,
    kind && sql`kind = ${kind}`,
    topLevel != null && (topLevel ? sql`"parentId" IS NULL` : sql`"parentId" IS NOT NULL`),
  );
  return readSqlPage<Task>(
    core.db,
    { from: sql`"Task"`, where, key: "number", newestFirst: true, cached: true },
    request,
  );
}

/** A page for each task, oldest first. */
export function listSubtasks(
  core: Core,
  taskIds: string[],
  request: Pick<TaskFilter, "status"> & PageRequest,
): Promise<Page<Task>[]> {
  const where = all(inStatus(request.status));
  return readPages<Task>(
    core.db,
    { from: sql`"Task"`, column: "parentId", where, key: "number", newestFirst: false },
    taskIds,
    request,
  );
}

/** With one status, which is a board's column, the index gives the order too. */
function inStatus(statuses: TaskFilter["status"]): Sql | undefined {
  if (!statuses) return undefined;
  return statuses.length === 1 ? sql`status = ${statuses[0]}` : sql`status = ANY(${statuses})`;
}
