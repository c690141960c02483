import {
  type Caller,
  type Core,
  notFound,
  oneOf,
  type Page,
  type PageRequest,
  type Priority,
  type Project,
  type RowSelection,
  readPage,
  type Task,
  type TaskKind,
  type TaskStatus,
  type Where,
} from "../../kernel/index.ts";
import { readTaskPages } from "./task-pages.ts";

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
  selected: RowSelection<"Task"> = {},
): Promise<Page<Task>> {
  const { status, assignee, priority, kind, topLevel } = request;
  // Each column is named outright, since the compiler does not check the names in a spread.
  const where: Where<"Task"> = {
    projectId: project.id,
    status: oneOf(status),
    assigneeId: assignee
      ? (viewer.directory.agentIn(project, assignee) ?? notFound("agent", assignee)).id
      : undefined,
    priority: oneOf(priority),
    kind: kind ?? undefined,
    parentId: topLevel == null ? undefined : topLevel ? null : { not: null },
  };
  return readPage(core.db, "Task", { where, key: "number", newestFirst: true }, request, selected);
}

/** A page for each task, oldest first. */
export function listSubtasks(
  core: Core,
  taskIds: string[],
  request: Pick<TaskFilter, "status"> & PageRequest,
  selected: RowSelection<"Task">,
): Promise<Page<Task>[]> {
  const where: Where<"Task"> = { status: oneOf(request.status) };
  return readTaskPages(
    core.db,
    "Task",
    taskIds,
    { where, key: "number", newestFirst: false },
    request,
    selected,
  );
}
