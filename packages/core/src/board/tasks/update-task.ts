import { type Draft, refuse, type Task } from "../../kernel/index.ts";
import { setAttachments } from "../attachments/attach-file.ts";
import { liveRunsOf } from "../wakes/live-runs.ts";
import { assignTask, findAssignee } from "./assign-task.ts";
import { setBlockers } from "./blockers.ts";
import { changeField, changeText } from "./change-field.ts";
import { moveTask } from "./move-task.ts";
import { requestStatus } from "./request-status.ts";
import { setReviewer } from "./reviewer.ts";
import { clearCadence, setCadence } from "./set-cadence.ts";
import { isOpen, taskKey } from "./task.ts";
import { plainFields, taskChangesInput } from "./task-fields.ts";
import { taskOperation } from "./task-operation.ts";

export const updateTask = taskOperation({
  input: taskChangesInput,
  permit: "editTasks",
  async handle(draft, task, input): Promise<Task> {
    const { title, status, priority, cadence } = input;
    requireVersion(draft, task, input.version);
    if (title && title !== task.title)
      changeField(draft, task, "TITLE", { title }, { before: task.title, after: title });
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
    if (input.attachments !== undefined) await setAttachments(draft, task, input.attachments ?? []);

    // The order lets one update hold changes that are only allowed together, such as leaving a closed parent and reopening.
    const closing = status !== undefined && !isOpen({ status });
    if (cadence !== undefined && !cadence?.trim()) clearCadence(draft, task);
    if (input.assignee !== undefined) await assignTask(draft, task, findAssignee(draft, input.assignee));
    if (input.reviewer !== undefined) setReviewer(draft, task, input.reviewer);
    if (closing) await requestStatus(draft, task, status, input);
    if (input.parent !== undefined) await moveTask(draft, task, input.parent);
    if (input.blockedBy !== undefined) await setBlockers(draft, task, input.blockedBy ?? []);
    if (status && !closing) await requestStatus(draft, task, status);
    if (cadence?.trim()) setCadence(draft, task, cadence);
    return task;
  },
});

export function requireVersion(draft: Draft, task: Task, version: number | null | undefined): void {
  if (version == null || version === task.version) return;
  const key = taskKey(draft.directory, task);
  refuse(
    "CONFLICT",
    `${key} has changed since version ${version}. Read it again, and redo your edit on version ${task.version}.`,
    {
      version: task.version,
    },
  );
}
