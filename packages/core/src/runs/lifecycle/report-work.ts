import { z } from "zod";
import { addComment, updateTask } from "../../board/index.ts";
import { operation, permit, refuse, writeAs } from "../../kernel/index.ts";
import { ownRun } from "../find-run.ts";

const { summary, status, version } = updateTask.input.shape;

/** What a run leaves on its task before it ends: a comment, the summary and the status, all or none. */
export const reportWork = operation(
  z.object({
    comment: addComment.input.shape.body.nullish(),
    options: addComment.input.shape.options,
    summary,
    status: status.nullish(),
    version,
  }),
  async (caller, input): Promise<void> => {
    const { taskId, projectId } = ownRun(caller.viewer);
    const body = input.comment?.trim();
    // Models fill every field that they are offered, so an empty one changes nothing.
    const [summary, status] = [input.summary?.trim() || undefined, input.status ?? undefined];
    if (input.options?.length && !body)
      refuse("BAD_INPUT", "`options` need their question. Give it as `comment`.");
    if (!taskId || !(body || summary || status)) return;
    await writeAs(caller, "comment", caller.viewer.directory.project(projectId), async (draft) => {
      const task = await draft.task(taskId);
      if (summary || status) permit(draft.viewer, "editTasks", draft.project);
      const asRead = { task: taskId, version: input.version };
      if (summary) await updateTask.handle(draft, task, { ...asRead, summary });
      if (body) await addComment.handle(draft, task, { ...asRead, body, status, options: input.options });
      else if (status) await updateTask.handle(draft, task, { ...asRead, status });
    });
  },
);
