import { LRUCache } from "lru-cache";
import {
  type Caller,
  type CallerDraft,
  including,
  notFound,
  type Project,
  perNode,
  type RowSelection,
  refuse,
  standingIn,
  type Task,
} from "../../kernel/index.ts";
import { taskKey } from "./task.ts";

/** By id and by key. A task never changes either, or its project, so an entry cannot go stale. */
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
  const name = reference.trim().toLowerCase();
  const [, key, number] = /^([a-z][a-z0-9]*)-(\d{1,9})$/.exec(name) ?? [];
  const task = await core.db.prisma.task.findFirst({
    where: key
      ? { projectId: viewer.directory.projectByKey(key)?.id ?? "", number: Number(number) }
      : { id: name },
    ...including(selected, "id", "projectId", "number"),
  });
  if (!task || !viewer.directory.projects.has(task.projectId) || !standingIn(viewer, task.projectId)) {
    notFound("task", reference.trim());
  }
  rememberLocation(caller, task);
  return task;
}

/** Like `findTask`, for a write, which reads the task through its draft. */
export async function locateTask(
  caller: Caller,
  reference: string,
): Promise<{ id: string; project: Project }> {
  const known = locationsOf(caller.core).get(reference.trim().toLowerCase());
  const { id, projectId } =
    known && standingIn(caller.viewer, known.projectId)
      ? known
      : await findTask(caller, reference, { select: {} });
  return { id, project: caller.viewer.directory.project(projectId) };
}

/** A parent or a blocker that the caller names for a task of the draft's project. */
export async function relatedTask(
  draft: CallerDraft,
  reference: string,
  role: "parent" | "blocker",
): Promise<Task> {
  const { id, project } = await locateTask(draft, reference);
  if (project.id === draft.project.id) return draft.task(id);
  refuse("OTHER_PROJECT", `That ${role} is in ${project.key}. Choose one in ${draft.project.key}.`);
}

export function rememberLocation({ core, viewer }: Caller, task: Task): void {
  const location = { id: task.id, projectId: task.projectId };
  locationsOf(core).set(task.id, location).set(taskKey(viewer.directory, task).toLowerCase(), location);
}
