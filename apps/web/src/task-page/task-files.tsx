import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Refusal } from "../api/refusal.ts";
import { AttachButton } from "../files/attach-button.tsx";
import { FileList } from "../files/file-list.tsx";
import { type Attachment, useUploads } from "../files/use-uploads.ts";
import { updateTask } from "../tasks/update-task.ts";
import { Button } from "../ui/button.tsx";
import { Confirm } from "../ui/dialog.tsx";
import { Problem } from "../ui/problem.tsx";
import { addSubtask } from "./task-actions.tsx";
import type { Task } from "./task-query.ts";

/** The task's own files, and the row that adds files and sub-tasks. */
export function TaskFiles({ task }: { task: Task }): ReactNode {
  const { attachments, viewerCanEdit } = task;
  const [refusal, setRefusal] = useState<Refusal>();
  const [removing, setRemoving] = useState<Attachment>();
  const uploads = useUploads(task.project.key, async (added) =>
    setRefusal((await updateTask(task, { addAttachments: added.map(({ id }) => id) })).refusal),
  );

  if (!viewerCanEdit) return <FileList files={attachments} />;
  return (
    <div className="stack tight" {...uploads.target}>
      <FileList files={attachments} onRemove={setRemoving} />
      <div className="row wrap">
        {task.subtaskCount === 0 && (
          <Button small look="quiet" icon={Plus} onClick={() => addSubtask(task)}>
            Add sub-task
          </Button>
        )}
        <AttachButton uploads={uploads} text="Attach to the task" />
      </div>
      <Problem refusal={uploads.refusal ?? refusal} />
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
