import { Ban, CornerDownRight, Ellipsis, Play, Square, Trash2, Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { graphql } from "../api/graphql.ts";
import { act, useAction } from "../api/use-action.ts";
import { isLive } from "../runs/run-status.tsx";
import { StopRun } from "../runs/stop-run.ts";
import { overlay } from "../shell/overlay.ts";
import { useProject } from "../shell/project.ts";
import { CancelDialog } from "../tasks/cancel-task.tsx";
import { RunNow } from "../tasks/run-now.ts";
import { isClosed } from "../tasks/status.tsx";
import { Button, IconButton } from "../ui/button.tsx";
import { CopyLink } from "../ui/copy-link.tsx";
import { FormDialog } from "../ui/dialog.tsx";
import { TextArea } from "../ui/fields.tsx";
import { HeaderProblem } from "../ui/header-problem.tsx";
import { Menu, MenuItem } from "../ui/menu.tsx";
import { useJustChanged } from "../ui/stray-clicks.ts";
import { useForm } from "../ui/use-form.ts";
import { DeleteTaskDialog } from "./organising.tsx";
import type { Task } from "./task-query.ts";

const HandBack = graphql(`
  mutation HandBack($task: ID!, $reason: String!) { requestCancellation(task: $task, reason: $reason) { id } }
`);

export function addSubtask({ id, key, project }: Task): void {
  overlay.set({ kind: "new-task", project: project.key, parent: { id, key } });
}

export function TaskActions({ task }: { task: Task }): ReactNode {
  const [dialog, setDialog] = useState<"cancel" | "hand-back" | "delete">();
  const { viewerCanAdminister, archived } = useProject();
  const runNow = useAction(RunNow);
  const stop = useAction(StopRun);
  const close = (): void => setDialog(undefined);
  const live = task.runs.nodes.filter(isLive);
  const current = live.find(({ status }) => status === "RUNNING") ?? live[0];
  const swapped = useJustChanged(Boolean(current));
  const open = !isClosed(task.status);

  return (
    <>
      {task.viewerCanSteer && current && (
        <Button
          small
          icon={Square}
          disabled={swapped}
          pending={stop.pending}
          onClick={() => stop.run({ run: current.id })}
        >
          Stop
        </Button>
      )}
      {task.viewerCanSteer && !current && open && (
        <Button
          small
          icon={Play}
          disabled={swapped}
          pending={runNow.pending}
          onClick={() => runNow.run({ task: task.id })}
        >
          Run now
        </Button>
      )}
      <HeaderProblem action={runNow.refusal ? runNow : stop} />
      <Menu align="end" trigger={<IconButton small label="More actions" icon={Ellipsis} />}>
        <CopyLink />
        {task.viewerCanEdit && (
          <MenuItem icon={CornerDownRight} onClick={() => addSubtask(task)}>
            Add sub-task
          </MenuItem>
        )}
        {task.viewerCanRequestCancellation && !task.handBack && !task.takenBy && (
          <MenuItem icon={Undo2} onClick={() => setDialog("hand-back")}>
            Hand back to wind down…
          </MenuItem>
        )}
        {task.viewerCanCancel && (
          <MenuItem icon={Ban} danger onClick={() => setDialog("cancel")}>
            Cancel task…
          </MenuItem>
        )}
        {viewerCanAdminister && !archived && (
          <MenuItem icon={Trash2} danger onClick={() => setDialog("delete")}>
            Delete task…
          </MenuItem>
        )}
      </Menu>
      {dialog === "delete" && <DeleteTaskDialog task={task} onClose={close} />}
      {dialog === "hand-back" && <HandBackDialog task={task} onClose={close} />}
      {dialog === "cancel" && <CancelDialog task={task} onClose={close} />}
    </>
  );
}

function HandBackDialog({ task, onClose }: { task: Task; onClose(): void }): ReactNode {
  const form = useForm({
    draft: `hand-back:${task.id}`,
    initial: { reason: "" },
    submit: ({ reason }) => act(HandBack, { task: task.id, reason }),
    onDone: onClose,
  });
  return (
    <FormDialog
      title={`Hand ${task.key} back`}
      description={`${task.assignee.name} clears up what it made and cancels the task, or argues for finishing it.${task.openSubtaskCount > 0 ? " Its open sub-tasks are handed back with it." : ""}`}
      form={form}
      submit="Hand back"
      onClose={onClose}
    >
      <TextArea label="Why should it stop?" {...form.field("reason")} />
    </FormDialog>
  );
}
