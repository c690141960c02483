import { z } from "zod";
import {
  activeProjects,
  type Caller,
  type Core,
  findProject,
  including,
  MAX_PAGE,
  oneOf,
  type Page,
  type PageRequest,
  type Project,
  parseInput,
  type RowSelection,
  readPage,
  reference,
  type Task,
  type Where,
} from "../../kernel/index.ts";
import { readTaskPages } from "../tasks/task-pages.ts";
import { namesDays, type TaskFilter, taskFilter, tasksWhere } from "./task-filter.ts";
import { readOrdered, type TaskOrder } from "./task-order.ts";

type Paging = Pick<PageRequest, "first" | "after"> & { orderBy?: TaskOrder | null | undefined };

export const filterAcrossProjects = z.object({
  projects: z
    .array(reference)
    .max(MAX_PAGE)
    .nullish()
    .meta({ apiDescription: "Keys. Without them, all that you can see and that are not archived." }),
  ...taskFilter.shape,
});

/** The caller has found the project, and so can see it. */
export function listTasks(
  caller: Caller,
  project: Project,
  request: TaskFilter & Paging,
  selected: RowSelection<"Task"> = {},
): Promise<Page<Task>> {
  return listIn(caller, [project], parseInput(taskFilter, request), request, selected);
}

export function listTasksAcross(
  caller: Caller,
  request: { filter?: z.input<typeof filterAcrossProjects> | null | undefined } & Paging,
  selected: RowSelection<"Task">,
): Promise<Page<Task>> {
  const { projects: keys, ...filter } = parseInput(filterAcrossProjects, request.filter ?? {});
  const projects = keys?.map((key) => findProject(caller.viewer, key)) ?? activeProjects(caller.viewer);
  return listIn(caller, [...new Set(projects)], filter, request, selected);
}

async function listIn(
  { core, viewer }: Caller,
  projects: Project[],
  filter: TaskFilter,
  { orderBy, first, after }: Paging,
  selected: RowSelection<"Task">,
): Promise<Page<Task>> {
  const where = tasksWhere(viewer.directory, projects, filter, core.clock.now());
  const [order, inOneProject] = [orderBy ?? "NEWEST", projects.length === 1];
  // Here a task's number is the cursor, which is short enough for a model to copy. Days are found faster by age.
  if (inOneProject && order === "NEWEST" && !namesDays(filter))
    return readPage(core.db, "Task", { where, key: "number", newestFirst: true }, { first, after }, selected);
  const page = await readOrdered(
    core.db,
    { where, order, inOneProject },
    { first, after },
    including(selected, "projectId"),
  );
  // A project that was made since this request began has been checked for nobody.
  return { ...page, nodes: page.nodes.filter(({ projectId }) => viewer.directory.projects.has(projectId)) };
}

/** For each task, those that name it as a blocker, oldest first. */
export async function listBlocked(
  core: Core,
  taskIds: string[],
  selected: RowSelection<"Task">,
): Promise<Task[][]> {
  const blocked = await core.db.findMany(
    "Task",
    { where: { AND: [{ blockerIds: { hasSome: taskIds } }, { blockerIds: { isEmpty: false } }] } },
    including(selected, "blockerIds", "number"),
  );
  blocked.sort((a, b) => a.number - b.number);
  return taskIds.map((id) => blocked.filter(({ blockerIds }) => blockerIds.includes(id)));
}

/** A page for each task, oldest first unless asked otherwise. */
export function listSubtasks(
  core: Core,
  taskIds: string[],
  request: Pick<TaskFilter, "status" | "kind"> & PageRequest & { newestFirst?: boolean | null | undefined },
  selected: RowSelection<"Task">,
): Promise<Page<Task>[]> {
  const where: Where<"Task"> = { status: oneOf(request.status), kind: request.kind ?? undefined };
  return readTaskPages(
    core.db,
    "Task",
    taskIds,
    { where, key: "number", newestFirst: Boolean(request.newestFirst) },
    request,
    selected,
  );
}
