import {
  type Directory,
  type Draft,
  type Filter,
  idsOf,
  type Lookup,
  type Task,
  type TaskStatus,
} from "../../kernel/index.ts";

export const taskStatuses = ["BACKLOG", "TODO", "IN_PROGRESS", "IN_REVIEW", "DONE", "CANCELLED"] as const;
export const priorities = ["URGENT", "HIGH", "NORMAL", "LOW"] as const;

export const OPEN = {
  status: { in: taskStatuses.filter((status) => isOpen({ status })) },
} satisfies Filter<"Task">;

const openChildren: Lookup<"Task"> = { table: "Task", column: "parentId", keys: "Task", where: OPEN };

export function isOpen({ status }: { status: TaskStatus }): boolean {
  return status !== "DONE" && status !== "CANCELLED";
}

/** Whether its assignee may be woken just to get on with it. */
export function isStartable(task: Task): boolean {
  return isOpen(task) && task.status !== "BACKLOG" && task.openBlockers === 0 && task.kind !== "STANDING";
}

export function taskKey(directory: Directory, task: Pick<Task, "projectId" | "number">): string {
  return `${directory.project(task.projectId).key}-${task.number}`;
}

export function keysOf(directory: Directory, tasks: Task[]): string {
  const shown = tasks.slice(0, 10).map((task) => taskKey(directory, task));
  return shown.join(", ") + (tasks.length > shown.length ? ` and ${tasks.length - shown.length} more` : "");
}

export function gainSubtask(draft: Draft, parent: Task, subtask: Task): void {
  draft.update("Task", parent, {
    subtaskCount: parent.subtaskCount + 1,
    openSubtasks: parent.openSubtasks + Number(isOpen(subtask)),
  });
}

export async function openSubtasks(draft: Draft, task: Task): Promise<Task[]> {
  if (task.openSubtasks === 0) return [];
  return draft.lookUp(openChildren, task.id);
}

/** For each of the tasks, without a query for each. */
export async function openSubtasksOf(draft: Draft, tasks: Task[]): Promise<Task[][]> {
  const parents = tasks.filter((each) => each.openSubtasks > 0);
  const expected = parents.reduce((sum, each) => sum + each.openSubtasks, 0);
  await draft.preload(openChildren, idsOf(parents), expected);
  const found: Task[][] = [];
  for (const task of tasks) found.push(await openSubtasks(draft, task));
  return found;
}

/** Its open sub-tasks and theirs, each after its parent. */
export async function openDescendants(draft: Draft, task: Task): Promise<Task[]> {
  const descendants: Task[] = [];
  for (let level = [task]; level.length > 0; ) {
    level = (await openSubtasksOf(draft, level)).flat();
    for (const each of level) descendants.push(each);
  }
  return descendants;
}
