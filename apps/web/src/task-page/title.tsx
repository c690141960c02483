import { Pencil } from "lucide-react";
import type { ReactNode } from "react";
import { updateTask } from "../tasks/update-task.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { TextField } from "../ui/fields.tsx";
import { Form } from "../ui/form.tsx";

import { useHotkeys } from "../ui/use-hotkeys.ts";
import { useReturningFocus } from "../ui/use-returning-focus.ts";
import type { Task } from "./task-query.ts";
import { Overtaken, useTextEdit } from "./text-edit.tsx";

export function Title({ task }: { task: Task }): ReactNode {
  const edit = useTextEdit({
    draft: `title:${task.id}`,
    saved: task.title,
    version: task.version,
    save: (title, version) => updateTask(task, { title, version }),
  });
  const { form } = edit;
  const editing = form.dirty && !form.pending;
  const pencil = useReturningFocus(editing);
  const rename = (): void => edit.begin();
  useHotkeys({ r: task.viewerCanEdit && !form.dirty && rename });

  if (!editing) {
    return (
      <div className="task-heading">
        <h2 dir="auto">{task.title}</h2>
        {task.viewerCanEdit && <IconButton ref={pencil} label="Rename" icon={Pencil} onClick={rename} />}
      </div>
    );
  }
  return (
    <>
      <Form form={form} className="task-heading">
        <TextField
          label="Title"
          hideLabel
          autoFocus
          onFocus={(event) => form.refusal || event.target.select()}
          onKeyDown={(event) => event.key === "Escape" && form.reset()}
          {...form.field("text")}
          refusal={form.refusal}
        />
        <Button look="quiet" onClick={form.reset}>
          Cancel
        </Button>
        <Button type="submit" look="primary">
          Save
        </Button>
      </Form>
      <Overtaken edit={edit} />
    </>
  );
}
