import { LRUCache } from "lru-cache";
import {
  type Caller,
  type CallerDraft,
  including,
  MAX_PAGE,
  notFound,
  type Project,
  padded,
  perNode,
  type RowSelection,
  refuse,
  standingIn,
  type Task,
  type Viewer,
} from "../../kernel/index.ts";
import { taskKey } from "./task.ts";

/** By id and by key. A task never changes either, or its project, and no other task gets them. */
const locationsOf = perNode(
  () =>
    new LRUCache<string, { id: string; projectId: string }>({ maxSize: 20_000, sizeCalculation: () => 1 }),
);

/** The task that an id or a key names, if the caller can see it. */
export async function findTask(
  caller: Caller,
  reference: string,
  selected: RowSelection<"Task"> = {},
): Promise<Task> {
  const { core, viewer } = caller;
  const task = await core.db.prisma.task.findFirst({
    where: named(viewer, reference),
    ...including(selected, "id", "projectId", "number"),
  });
  if (!task || !isVisible(viewer, task)) notFound("task", reference.trim());
  rememberLocation(caller, task);
  return task;
}

/** Several in one query, in the order asked for. Null for each that is missing or hidden. */
export async function findTasks(
  { core, viewer }: Caller,
  references: string[],
  selected: RowSelection<"Task"> = {},
): Promise<(Task | null)[]> {
  if (references.length > MAX_PAGE)
    refuse("TOO_LARGE", `Name at most ${MAX_PAGE} tasks at once.`, { limit: MAX_PAGE });
  const names = references.map((reference) => named(viewer, reference));
  const keys = names.filter((name) => "number" in name);
  const byKey = [...new Set(keys.map(({ projectId }) => projectId))].map((projectId) => ({
    projectId,
    number: { in: padded(keys.filter((key) => key.projectId === projectId).map(({ number }) => number)) },
  }));
  const byId = { id: { in: padded(names.flatMap((name) => ("id" in name ? name.id : []))) } };
  const columns = including(selected, "id", "projectId", "number");
  const found = await core.db.findMany("Task", { where: { OR: [byId, ...byKey] } }, columns);
  const tasks = found.filter((task) => isVisible(viewer, task));
  return names.map(
    (name) =>
      tasks.find(({ id, projectId, number }) =>
        "id" in name ? id === name.id : projectId === name.projectId && number === name.number,
      ) ?? null,
  );
}

function named(viewer: Viewer, reference: string): { id: string } | { projectId: string; number: number } {
  const name = reference.trim().toLowerCase();
  const [, key, number] = /^([a-z][a-z0-9]*)-(\d{1,9})$/.exec(name) ?? [];
  return key
    ? { projectId: viewer.directory.projectByKey(key)?.id ?? "", number: Number(number) }
    : { id: name };
}

function isVisible(viewer: Viewer, { projectId }: Pick<Task, "projectId">): boolean {
  return viewer.directory.projects.has(projectId) && standingIn(viewer, projectId) !== undefined;
}

/** Like `findTask`, for a write, which reads the task through its draft. */
export async function locateTask(
  caller: Caller,
  reference: string,
): Promise<{ id: string; project: Project }> {
  const known = locationsOf(caller.core).get(reference.trim().toLowerCase());
  const { id, projectId } =
    known && isVisible(caller.viewer, known) ? known : await findTask(caller, reference, { select: {} });
  return { id, project: caller.viewer.directory.project(projectId) };
}

/** Another task that the caller names for a task of the draft's project. */
export async function relatedTask(
  draft: CallerDraft,
  reference: string,
  role: "parent" | "blocker" | "neighbour",
): Promise<Task> {
  const { id, project } = await locateTask(draft, reference);
  if (project.id === draft.project.id) return draft.task(id);
  refuse("OTHER_PROJECT", `That ${role} is in ${project.key}. Choose one in ${draft.project.key}.`);
}

export function rememberLocation({ core, viewer }: Caller, task: Task): void {
  const location = { id: task.id, projectId: task.projectId };
  locationsOf(core).set(task.id, location).set(taskKey(viewer.directory, task).toLowerCase(), location);
}
