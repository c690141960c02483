import {
  type Caller,
  type Core,
  oneOf,
  type Page,
  type PageRequest,
  type Project,
  type RowSelection,
  readPage,
  type Task,
  type Where,
} from "../../kernel/index.ts";
import { type TaskFilter, tasksWhere } from "./task-filter.ts";
import { readTaskPages } from "./task-pages.ts";

/** Newest first. The caller has found the project, and so can see it. */
export function listTasks(
  { core, viewer }: Caller,
  project: Project,
  request: TaskFilter & PageRequest,
  selected: RowSelection<"Task"> = {},
): Promise<Page<Task>> {
  const where = tasksWhere(viewer.directory, project, request);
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
