import { z } from "zod";
import {
  cancelWithSubtasks,
  deletedTask,
  filesOf,
  isOpen,
  liveRunsOf,
  locateTask,
  personStepsIn,
  preloadForChange,
  promoteTask,
  rememberDeleted,
  taskKey,
} from "../../board/index.ts";
import {
  type Draft,
  type FollowUps,
  identifier,
  idsOf,
  inLists,
  operation,
  type Project,
  reference,
  refuse,
  requireActive,
  type Task,
  writeAs,
} from "../../kernel/index.ts";
import { endRun } from "../../runs/index.ts";
import { emptyReplaysOf } from "../../trials/index.ts";
import { audit } from "../audit/audit.ts";
import { erasing } from "./sql.ts";

/**
 * Deletes a task with all that is under it. This write cancels it and takes it from its parent, as anybody could,
 * so the rest of the board follows by its usual rules. The next erases it, when nothing depends on it any more.
 */
export const deleteTask = operation(
  z.object({ task: identifier, confirm: reference }),
  async (caller, input): Promise<Project> => {
    const { id, project } = await locateTask(caller, input.task);
    return writeAs(caller, "administer", project, async (draft) => {
      requireActive(draft.project);
      const task = await draft.task(id);
      requireConfirmed(input.confirm, taskKey(draft.directory, task));
      const tasks = await withAllUnder(draft, task);
      await clearTheWay(draft, task, tasks);
      for (const held of tasks.filter(({ hold }) => hold)) await personStepsIn(draft, held);
      const under = tasks.length > 1 ? ` with ${tasks.length - 1} under it` : "";
      audit(draft, "PROJECTS", `Deleted the task ${taskKey(draft.directory, task)}${under}.`, project.key);
      return draft.project;
    });
  },
);

export function requireConfirmed(given: string, key: string): void {
  if (given.toUpperCase() !== key)
    refuse("BAD_INPUT", `Deleting cannot be undone. To confirm it, give the key ${key}.`, {
      field: "confirm",
    });
}

export async function eraseTask(draft: Draft, { taskId }: FollowUps["eraseTask"]): Promise<void> {
  const task = await draft.row("Task", taskId);
  if (!task) return;
  const tasks = await withAllUnder(draft, task);
  const runs = (await Promise.all(tasks.map((each) => liveRunsOf(draft, each)))).flat();
  // Somebody may have stirred it between the two writes.
  if (task.parentId || tasks.some(isOpen) || runs.some(({ status }) => status === "RUNNING"))
    return clearTheWay(draft, task, tasks);

  await deleteFiles(draft, tasks);
  await emptyReplaysOf(draft, tasks);
  for (const statement of erasing.tasks(idsOf(tasks), draft.directory.hq.id)) draft.execute(statement);
  for (const each of tasks) {
    draft.insert("Deletion", { id: each.id });
    await rememberDeleted(draft, each);
    draft.emit("DELETED", deletedTask(draft.directory, each));
  }
  for (const { id } of draft.directory.people) draft.signal(`inbox:${id}`);
  draft.signal("workspaces");
}

async function clearTheWay(draft: Draft, task: Task, tasks: Task[]): Promise<void> {
  if (isOpen(task)) await cancelWithSubtasks(draft, task);
  await promoteTask(draft, task);
  for (const each of tasks) {
    for (const run of await liveRunsOf(draft, each))
      if (run.status !== "WAITING")
        await endRun(draft, run, { status: "CANCELLED", note: "The task was deleted." });
  }
  draft.followUp(draft.project.id, "eraseTask", { taskId: task.id });
}

async function withAllUnder(draft: Draft, task: Task): Promise<Task[]> {
  const tasks = [task];
  for (const parent of tasks) {
    if (parent.subtaskCount > 0)
      for (const child of await draft.findStoredInParts("Task", { parentId: parent.id })) tasks.push(child);
  }
  await preloadForChange(draft, tasks);
  return tasks;
}

/** Those of the tasks and of their comments, unless another task has them too, as a standing task and its rounds do. */
async function deleteFiles(draft: Draft, tasks: Task[]): Promise<void> {
  const { prisma } = draft.core.db;
  const taskIds = new Set(idsOf(tasks));
  for (const id of new Set(idsOf(tasks.flatMap(filesOf)))) {
    const holders = await prisma.task.findMany({
      where: { attachments: { array_contains: [{ id }] } },
      select: { id: true },
    });
    if (holders.every((holder) => taskIds.has(holder.id))) draft.delete("Attachment", { id });
  }
  for (const list of inLists([...taskIds])) {
    const comments = await prisma.entry.findMany({
      where: { taskId: { in: list }, kind: "COMMENT" },
      select: { attachments: true },
    });
    for (const file of comments.flatMap(filesOf)) draft.delete("Attachment", file);
  }
}
