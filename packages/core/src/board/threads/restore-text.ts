import { z } from "zod";
import { type Entry, reference, refuse, type Task } from "../../kernel/index.ts";
import { changeText, longTexts } from "../tasks/change-field.ts";
import { editUnlessOvertaken } from "../tasks/edit-conflicts.ts";
import { taskOperation } from "../tasks/task-operation.ts";

/** Which of the three texts an entry records a change of, if any. */
export function changedText(entry: Pick<Entry, "field">): keyof typeof longTexts | undefined {
  return (Object.keys(longTexts) as (keyof typeof longTexts)[]).find(
    (name) => longTexts[name] === entry.field,
  );
}

/** Brings back the text that a change replaced, as a new change. */
export const restoreText = taskOperation({
  input: z.object({ task: reference, change: reference, version: z.int().nullish() }),
  permit: "editTasks",
  async handle(draft, task, input): Promise<Task> {
    const change = await draft.row("Entry", input.change);
    const name = change?.taskId === task.id ? changedText(change) : undefined;
    if (!change || !name) {
      refuse(
        "BAD_INPUT",
        "`change` is not an edit of this task's description, rules or summary. Give the id of one.",
      );
    }
    await editUnlessOvertaken(draft, task, { version: input.version, fields: [longTexts[name]] }, () =>
      changeText(draft, task, name, change.body),
    );
    return task;
  },
});
