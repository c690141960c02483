import type { z } from "zod";
import { type CallerDraft, idsOf, refuse, type Task, type TaskField } from "../../kernel/index.ts";
import { setAttachments } from "../attachments/attach-file.ts";
import { filesOf } from "../attachments/attachment.ts";
import { noteNewTitle } from "../consent/neighbours.ts";
import { changeLabels } from "../labels/set-labels.ts";
import { requireNotTakenAtAll } from "../taking/gates.ts";
import { takeTask } from "../taking/take-task.ts";
import { liveRunsOf } from "../wakes/live-runs.ts";
import { assignTask, findAssignee } from "./assign-task.ts";
import { findBlockers, setBlockers } from "./blockers.ts";
import { changeField, changeText } from "./change-field.ts";
import { setDueDate } from "./due-date.ts";
import { editUnlessOvertaken } from "./edit-conflicts.ts";
import { moveTask } from "./move-task.ts";
import { placeTask } from "./place-task.ts";
import { requestStatus } from "./request-status.ts";
import { setReviewer } from "./reviewer.ts";
import { clearCadence, setCadence } from "./set-cadence.ts";
import { isOpen, keysOf, openSubtasks } from "./task.ts";
import { plainFields, taskChangesInput } from "./task-fields.ts";
import { taskOperation } from "./task-operation.ts";
import { setOnePullRequest, setTaskRepository } from "./task-repository.ts";

type Changes = z.output<typeof taskChangesInput>;

/** The inputs that replace a value, and so could overwrite somebody's change. */
const replacedFields: { name: keyof Changes; field: TaskField }[] = [
  { name: "title", field: "TITLE" },
  { name: "description", field: "DESCRIPTION" },
  { name: "rules", field: "RULES" },
  { name: "summary", field: "SUMMARY" },
  { name: "status", field: "STATUS" },
  { name: "assignee", field: "ASSIGNEE" },
  { name: "reviewer", field: "REVIEWER" },
  { name: "parent", field: "PARENT" },
  { name: "repository", field: "REPOSITORY" },
  { name: "onePullRequest", field: "ONE_PULL_REQUEST" },
  { name: "cadence", field: "CADENCE" },
  { name: "blockedBy", field: "BLOCKERS" },
  { name: "attachments", field: "ATTACHMENTS" },
  { name: "dueOn", field: "DUE_DATE" },
  { name: "takenBy", field: "TAKER" },
  ...plainFields,
];

export const updateTask = taskOperation({
  input: taskChangesInput,
  permit: "editTasks",
  async handle(draft, task, input): Promise<Task> {
    const fields = replacedFields.filter(({ name }) => input[name] !== undefined).map(({ field }) => field);
    await editUnlessOvertaken(draft, task, { version: input.version, fields }, () =>
      applyChanges(draft, task, input),
    );
    return task;
  },
});

async function applyChanges(draft: CallerDraft, task: Task, input: Changes): Promise<void> {
  const { title, status, priority, cadence } = input;
  if (status === "CANCELLED" && task.openSubtasks > (input.openSubtaskCount ?? task.openSubtasks)) {
    const keys = keysOf(draft.directory, await openSubtasks(draft, task));
    refuse(
      "OPEN_SUBTASKS",
      `This task has more open sub-tasks than you saw: ${keys}. Look at them, then cancel it again.`,
    );
  }
  if (title && title !== task.title) {
    changeField(draft, task, "TITLE", { title }, { before: task.title, after: title });
    await noteNewTitle(draft, task);
  }
  for (const name of ["description", "rules", "summary"] as const) {
    if (input[name] !== undefined) changeText(draft, task, name, input[name] ?? "");
  }
  if (priority && priority !== task.priority) {
    for (const run of await liveRunsOf(draft, task)) draft.update("Run", run, { priority });
  }
  for (const { name, field } of plainFields) {
    const [before, after] = [task[name], input[name]];
    if (after !== undefined && after !== before)
      changeField(draft, task, field, { [name]: after }, { before, after });
  }
  if (input.repository !== undefined) await setTaskRepository(draft, task, input.repository);
  if (input.onePullRequest !== undefined) setOnePullRequest(draft, task, input.onePullRequest ?? false);
  if (input.dueOn !== undefined) await setDueDate(draft, task, input.dueOn);
  changeLabels(draft, task, input.addLabels ?? [], input.removeLabels ?? []);
  if (input.placeAbove && input.placeBelow)
    refuse("BAD_INPUT", "Give `placeAbove` or `placeBelow`, not both.");
  if (input.placeAbove) await placeTask(draft, task, "above", input.placeAbove);
  if (input.placeBelow) await placeTask(draft, task, "below", input.placeBelow);
  const files = editedList("files", idsOf(filesOf(task)), {
    whole: input.attachments,
    add: input.addAttachments,
    remove: input.removeAttachments,
  });
  if (files) await setAttachments(draft, task, files);
  const blockers = editedList("blockers", task.blockerIds, {
    whole: input.blockedBy,
    add: idsOf(await findBlockers(draft, input.addBlockers ?? [])),
    remove: idsOf(await findBlockers(draft, input.removeBlockers ?? [])),
  });

  // The order lets one update hold changes that are only allowed together, such as leaving a closed parent and reopening.
  const closing = status !== undefined && !isOpen({ status });
  if (cadence !== undefined && !cadence?.trim()) clearCadence(draft, task);
  // A person who gives a task to an agent means the agent to do it.
  const handsOver = input.assignee !== undefined && draft.viewer.actor.kind === "PERSON";
  if (input.takenBy !== undefined || handsOver) await takeTask(draft, task, input.takenBy ?? null);
  if (input.assignee !== undefined) await assignTask(draft, task, findAssignee(draft, input.assignee));
  // Naming itself the reviewer would let an agent finish a task that a person has taken.
  if (input.reviewer !== undefined) requireNotTakenAtAll(draft, task);
  if (input.reviewer !== undefined) setReviewer(draft, task, input.reviewer);
  if (closing) await requestStatus(draft, task, status, input);
  if (input.parent !== undefined) await moveTask(draft, task, input.parent);
  if (blockers) await setBlockers(draft, task, blockers);
  if (status && !closing) await requestStatus(draft, task, status);
  if (cadence?.trim()) setCadence(draft, task, cadence);
}

/** A list as it is to be: given whole, or the present one with items added and removed. Undefined where it stays. */
function editedList(
  name: string,
  present: string[],
  { whole, add, remove }: Record<"whole" | "add" | "remove", string[] | null | undefined>,
): string[] | undefined {
  if (!add?.length && !remove?.length) return whole === null ? [] : whole;
  if (whole !== undefined)
    refuse("BAD_INPUT", `Give the whole list of ${name}, or what to add and remove, not both.`);
  if (add?.some((id) => remove?.includes(id)))
    refuse("BAD_INPUT", `One of the ${name} is both added and removed. Choose one.`);
  return [...new Set([...present, ...(add ?? [])])].filter((id) => !remove?.includes(id));
}
