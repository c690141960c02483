import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { AttachButton } from "../files/attach-button.tsx";
import { FileList } from "../files/file-list.tsx";
import type { Attachment } from "../files/use-uploads.ts";
import { updateTask } from "../tasks/update-task.ts";
import { Button } from "../ui/button.tsx";
import { Confirm } from "../ui/dialog.tsx";
import { Problem } from "../ui/problem.tsx";
import { addSubtask } from "./task-actions.tsx";
import type { Task } from "./task-query.ts";
import { AddText, textNames } from "./text-card.tsx";
import { useTaskUploads } from "./use-task-uploads.ts";

/** The task's own files, and the one row that adds whatever the task lacks. */
export function TaskFiles({ task }: { task: Task }): ReactNode {
  const { attachments, viewerCanEdit } = task;
  const [removing, setRemoving] = useState<Attachment>();
  const uploads = useTaskUploads(task);

  if (!viewerCanEdit) return <FileList files={attachments} />;
  return (
    <div className="stack tight" {...uploads.target}>
      <FileList files={attachments} onRemove={setRemoving} />
      <div className="row wrap task-adders">
        {textNames.map((name) => (
          <AddText key={name} task={task} name={name} />
        ))}
        {task.subtaskCount === 0 && (
          <Button small look="quiet" icon={Plus} onClick={() => addSubtask(task)}>
            Add sub-task
          </Button>
        )}
        <AttachButton uploads={uploads} text="Attach to the task" />
      </div>
      <Problem refusal={uploads.refusal} />
      {removing && (
        <Confirm
          title={`Remove ${removing.name}?`}
          action="Remove"
          danger
          onConfirm={() => updateTask(task, { removeAttachments: [removing.id] })}
          onClose={() => setRemoving(undefined)}
        />
      )}
    </div>
  );
}
