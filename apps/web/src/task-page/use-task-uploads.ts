import { useState } from "react";
import type { Refusal } from "../api/refusal.ts";
import { type Uploads, useUploads } from "../files/use-uploads.ts";
import { updateTask } from "../tasks/update-task.ts";
import type { Task } from "./task-query.ts";

/** Uploads that are attached to the task as soon as they have arrived. */
export function useTaskUploads(task: Task): Uploads {
  const [refusal, setRefusal] = useState<Refusal>();
  const uploads = useUploads(task.project.key, async (added) =>
    setRefusal((await updateTask(task, { addAttachments: added.map(({ id }) => id) })).refusal),
  );
  return { ...uploads, refusal: uploads.refusal ?? refusal };
}
