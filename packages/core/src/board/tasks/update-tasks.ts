import { z } from "zod";
import {
  type CallerDraft,
  identifier,
  idsOf,
  MAX_PAGE,
  notFound,
  operation,
  Refusal,
  refuse,
  type Task,
  writeAs,
} from "../../kernel/index.ts";
import { blockedTasks } from "./blockers.ts";
import { preloadForChange } from "./change-field.ts";
import { findTasks } from "./find-task.ts";
import { isOpen, taskKey } from "./task.ts";
import { taskChangesInput } from "./task-fields.ts";
import { updateTask } from "./update-task.ts";

const { status, priority, assignee, reviewer, takenBy, dueOn, parent, addLabels, removeLabels } =
  taskChangesInput.shape;

const input = z
  .object({
    tasks: z
      .array(identifier)
      .min(1, "is empty. Name a task")
      .max(MAX_PAGE)
      .meta({ apiDescription: "Up to 200, of one project." }),
    ...{ status, priority, assignee, reviewer, takenBy, dueOn, parent, addLabels, removeLabels },
  })
  .meta({ apiDescription: "An absent field stays, and null clears." });

/** The same change to many tasks, in one write: all of them or none. */
export const updateTasks = operation(
  input,
  async (caller, { tasks: references, ...changes }): Promise<Task[]> => {
    const found = (await findTasks(caller, references, { select: {} })).map(
      (task, index) => task ?? notFound("task", references[index] as string),
    );
    const project = caller.viewer.directory.project((found[0] as Task).projectId);
    if (found.some(({ projectId }) => projectId !== project.id))
      refuse("OTHER_PROJECT", "These tasks are in several projects. Change one project's at a time.");

    return writeAs(caller, "editTasks", project, async (draft) => {
      await preloadForChange(draft, await draft.rows("Task", idsOf(found)));
      const tasks = await Promise.all([...new Set(idsOf(found))].map((id) => draft.task(id)));
      if (changes.status) await draft.preload(blockedTasks, idsOf(tasks));
      const closing = changes.status !== undefined && !isOpen({ status: changes.status });
      for (const task of await inWorkableOrder(draft, tasks, closing)) {
        await naming(taskKey(draft.directory, task), () => {
          // Nobody has been shown what else would be cancelled, so sub-tasks must be among the chosen.
          const openSubtaskCount = task.kind === "STANDING" ? null : 0;
          return updateTask.handle(draft, task, { ...changes, task: task.id, openSubtaskCount });
        });
      }
      return tasks;
    });
  },
);

/** Sub-tasks close before their parents, and reopen after them. */
async function inWorkableOrder(draft: CallerDraft, tasks: Task[], closing: boolean): Promise<Task[]> {
  const parents = await draft.rows(
    "Task",
    tasks.flatMap((task) => task.parentId ?? []),
  );
  const nested = new Set(idsOf(parents.filter((each) => each.parentId)));
  const depth = ({ parentId }: Task): number => (parentId ? 1 + Number(nested.has(parentId)) : 0);
  return tasks.toSorted((a, b) => (closing ? depth(b) - depth(a) : depth(a) - depth(b)));
}

async function naming(key: string, change: () => Task | Promise<Task>): Promise<void> {
  try {
    await change();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { confirmWith: _onlySingly, ...details } = error.details;
    refuse(error.code, `No task was changed, because of ${key}. ${error.message}`, { ...details, task: key });
  }
}
