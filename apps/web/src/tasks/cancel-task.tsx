import type { ReactNode } from "react";
import { graphql } from "../api/graphql.ts";
import type { Outcome } from "../api/refusal.ts";
import { useRead } from "../api/use-read.ts";
import { overlay } from "../shell/overlay.ts";
import { useProject } from "../shell/project.ts";
import { Confirm } from "../ui/dialog.tsx";
import { counted } from "../ui/numbers.ts";
import type { Status } from "./status.tsx";
import type { TaskRow } from "./task-row.ts";
import { updateTask } from "./update-task.ts";

const OpenSubtasks = graphql(`
  query OpenSubtasks($task: ID!) {
    task(id: $task) {
      id
      subtasks(status: [BACKLOG, TODO, IN_PROGRESS, IN_REVIEW], first: 8) {
        totalCount
        nodes { id key title openSubtaskCount }
      }
    }
  }
`);

/** Changes a task's status, but asks first where that would cancel its sub-tasks. There is then no outcome. */
export function useMoveTask(): (task: TaskRow, status: Status) => Promise<Outcome | undefined> {
  const { viewerCanCancelOutright } = useProject();
  return async (task, status) => {
    if (status !== "CANCELLED") return updateTask(task, { status });
    // Others can take only a standing task's round with it. The server tells them so.
    const takesSubtasks = viewerCanCancelOutright || task.kind === "STANDING";
    if (!takesSubtasks) return updateTask(task, { status });
    if (task.openSubtaskCount === 0) {
      const outcome = await updateTask(task, { status, openSubtaskCount: 0 });
      if (outcome.refusal?.code !== "OPEN_SUBTASKS") return outcome;
    }
    overlay.set({ kind: "cancel-task", task });
    return undefined;
  };
}

export function CancelDialog({ task, onClose }: { task: TaskRow; onClose(): void }): ReactNode {
  const subtasks = useRead(OpenSubtasks, { task: task.id }, { on: ["tasks"] }).data?.task.subtasks;
  const count = subtasks?.totalCount ?? task.openSubtaskCount;
  const unlisted = subtasks ? count - subtasks.nodes.length : 0;
  return (
    <Confirm
      title={`Cancel ${task.key}${count > 0 ? ` and ${counted(count, "open sub-task")}` : ""}?`}
      description={`Work stops at once, and nothing is cleared up. You can reopen ${count > 0 ? "each task" : "it"} later.`}
      action="Cancel task"
      dismiss="Keep it"
      danger
      // The task is to end whichever status it has reached behind this dialog.
      onConfirm={() => updateTask(task, { status: "CANCELLED", openSubtaskCount: count, version: null })}
      onClose={onClose}
    >
      {count > 0 && (
        <ul className="stack tight">
          {subtasks?.nodes.map(({ id, key, title, openSubtaskCount }) => (
            <li key={id} className="row">
              <span className="faint">{key}</span>
              <span className="grow truncate">{title}</span>
              {openSubtaskCount > 0 && (
                <span className="faint">with {counted(openSubtaskCount, "sub-task")}</span>
              )}
            </li>
          ))}
          {unlisted > 0 && <li className="faint">and {unlisted.toLocaleString("en")} more</li>}
        </ul>
      )}
    </Confirm>
  );
}
