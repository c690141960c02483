import { type CallerDraft, type Draft, refuse, type Task } from "../../kernel/index.ts";
import { noteHand } from "../consent/vouchers.ts";
import { inheritHandBack } from "../hand-backs/open-hand-back.ts";
import { watchHandBack } from "../hand-backs/unanswered.ts";
import { inheritHold } from "../holds/holds.ts";
import { closeInboxItems } from "../inbox/inbox-items.ts";
import { wake } from "../wakes/wake.ts";
import { requireClosableBlockers } from "./blockers.ts";
import { changeField } from "./change-field.ts";
import { relatedTask } from "./find-task.ts";
import { gainSubtask, isOpen, openDescendants, openSubtasks, taskKey } from "./task.ts";

/** A task, its sub-tasks, and theirs. */
export const MAX_LEVELS = 3;

/** Puts a task under another, or with no parent named promotes it to the top level. */
export async function moveTask(draft: CallerDraft, task: Task, reference: string | null): Promise<void> {
  const parent = reference ? await relatedTask(draft, reference, "parent") : null;
  if ((parent?.id ?? null) === task.parentId) return;
  if (parent) {
    if ((await withAncestors(draft, parent)).includes(task)) {
      refuse(
        "PARENT_CYCLE",
        "A task cannot go under itself or one of its own sub-tasks. Choose another parent.",
      );
    }
    await requireRoomUnder(draft, parent, { levels: await levelsOf(draft, task), open: isOpen(task) });
    if (task.cadence)
      refuse("STANDING_TASK", "A standing task stays at the top level. Clear its cadence first.");
  }
  await changeParent(draft, task, parent);
}

export async function promoteTask(draft: Draft, task: Task): Promise<void> {
  if (task.parentId) await changeParent(draft, task, null);
}

async function changeParent(draft: Draft, task: Task, parent: Task | null): Promise<void> {
  const earlier = task.parentId ? await draft.task(task.parentId) : null;
  const wasRound = task.kind === "ROUND";
  const shown = {
    before: earlier && taskKey(draft.directory, earlier),
    after: parent && taskKey(draft.directory, parent),
  };
  changeField(
    draft,
    task,
    "PARENT",
    { parentId: parent?.id ?? null, kind: wasRound ? "WORK" : task.kind },
    shown,
  );
  if (earlier) draft.update("Task", earlier, { subtaskCount: earlier.subtaskCount - 1 });
  if (parent) gainSubtask(draft, parent, task);
  if (parent) noteHand(draft, parent);
  if (!isOpen(task)) return;

  if (wasRound) await closeInboxItems(draft, task.id, ["OVERDUE"]);
  if (earlier) await loseOpenSubtask(draft, earlier, wasRound);
  if (!parent) return;
  requireClosableBlockers(draft, task);
  await inheritHandBack(draft, task);
  if (parent.hold)
    for (const moved of [task, ...(await openDescendants(draft, task))]) await inheritHold(draft, moved);
}

export async function requireRoomUnder(
  draft: Draft,
  parent: Task,
  branch: { levels: number; open: boolean },
): Promise<void> {
  const key = taskKey(draft.directory, parent);
  if ((await withAncestors(draft, parent)).length + branch.levels > MAX_LEVELS) {
    refuse(
      "TOO_DEEP",
      `Under ${key} this would go deeper than sub-tasks of sub-tasks. Choose a parent higher up.`,
    );
  }
  if (branch.open && !isOpen(parent)) {
    refuse(
      "PARENT_CLOSED",
      `${key} is closed, so no open work can be under it. Have a person reopen it, or choose another parent.`,
    );
  }
}

/** Call once a sub-task has closed or left. Wakes the parent's assignee if it was the last, rounds aside. */
export async function loseOpenSubtask(draft: Draft, parent: Task, wasRound: boolean): Promise<void> {
  draft.update("Task", parent, { openSubtasks: parent.openSubtasks - 1 });
  watchHandBack(draft, parent);
  // A round wakes nobody, so only this event shows that its parent now waits for the review again.
  if (wasRound && parent.status === "IN_REVIEW") draft.emit("CHANGED", parent);
  if (wasRound || !isOpen(parent) || parent.status === "BACKLOG" || parent.openSubtasks > 1) return;
  // Its last blocker will wake it.
  if (parent.openBlockers > 0 && parent.kind !== "STANDING") return;
  if ((await openSubtasks(draft, parent)).some((task) => task.kind !== "ROUND")) return;
  await wake(draft, parent, draft.directory.actor(parent.assigneeId), "SUBTASKS_CLOSED");
}

async function withAncestors(draft: Draft, task: Task): Promise<Task[]> {
  return task.parentId ? [task, ...(await withAncestors(draft, await draft.task(task.parentId)))] : [task];
}

/** Closed sub-tasks count, since they can be reopened. */
async function levelsOf(draft: Draft, task: Task): Promise<number> {
  if (task.subtaskCount === 0) return 1;
  const parents = await draft.find("Task", { parentId: task.id, subtaskCount: { gt: 0 } });
  return parents.length > 0 ? 3 : 2;
}
