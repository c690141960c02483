import { type Draft, newId, type Task } from "../../kernel/index.ts";
import { narrowVouchers } from "../consent/vouchers.ts";
import { inheritHandBack } from "../hand-backs/open-hand-back.ts";
import { inheritHold } from "../holds/holds.ts";
import { renewPlansAsProjectGrows } from "../lists/renew-plans.ts";
import { noteProgress } from "../wakes/progress.ts";
import { wakeToStart } from "../wakes/wake.ts";
import { firstRank } from "./place-task.ts";
import { callReviewer } from "./reviewer.ts";
import { gainSubtask, isOpen } from "./task.ts";
import { blankTask } from "./task-fields.ts";

/** Adds a task whose fields have been checked, and wakes whoever it is for. */
export async function fileTask(
  draft: Draft,
  fields: Pick<Task, "title" | "assigneeId"> & Partial<Task>,
): Promise<Task> {
  const task = draft.insert("Task", {
    id: newId(),
    projectId: draft.project.id,
    number: ++draft.sequence.tasks,
    creatorId: draft.actor?.id ?? null,
    ...blankTask(),
    rank: firstRank(draft.sequence.tasks),
    closedAt: fields.status && !isOpen({ status: fields.status }) ? draft.now : null,
    createdAt: draft.now,
    updatedAt: draft.now,
    ...fields,
  });
  draft.emit("CREATED", task);
  noteProgress(draft);
  renewPlansAsProjectGrows(draft, task.number);
  const parent = task.parentId ? await draft.task(task.parentId) : null;
  if (parent) gainSubtask(draft, parent, task);
  if (parent) narrowVouchers(draft, parent, task.vouchedBy);
  if (!isOpen(task)) return task;

  await inheritHold(draft, task);
  await inheritHandBack(draft, task);
  if (task.status === "IN_REVIEW") await callReviewer(draft, task);
  else await wakeToStart(draft, task, "ASSIGNED");
  return task;
}
