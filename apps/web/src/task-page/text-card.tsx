import type { ReactNode } from "react";
import { updateTask } from "../tasks/update-task.ts";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { TextArea } from "../ui/fields.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { Markdown } from "../ui/markdown.tsx";

import { useHotkeys } from "../ui/use-hotkeys.ts";
import { useReturningFocus } from "../ui/use-returning-focus.ts";
import type { Task } from "./task-query.ts";
import { Overtaken, useTextEdit } from "./text-edit.tsx";

const texts = {
  description: { title: "Description", purpose: "What the work is" },
  rules: { title: "Rules", purpose: "How it must be done" },
  summary: { title: "Summary", purpose: "Where it stands" },
};

export function TextCard({ task, name }: { task: Task; name: keyof typeof texts }): ReactNode {
  const { title, purpose } = texts[name];
  const saved = task[name];
  const textEdit = useTextEdit({
    draft: `${name}:${task.id}`,
    saved,
    version: task[`${name}Version`],
    save: (text, version) => updateTask(task, { [name]: text, version }),
  });
  const { form } = textEdit;
  const { text, base } = form.values;
  const button = useReturningFocus(form.dirty);
  const edit = (): void => textEdit.begin();
  useHotkeys({ e: name === "description" && task.viewerCanEdit && !form.dirty && edit });

  return (
    <Card
      title={title}
      note={!saved && purpose}
      actions={
        task.viewerCanEdit &&
        !form.dirty && (
          <Button ref={button} small look="quiet" aria-label={`Edit ${name}`} onClick={edit}>
            Edit
          </Button>
        )
      }
    >
      {form.dirty ? (
        <Form form={form}>
          <TextArea
            label={title}
            hideLabel
            autoFocus
            onFocus={({ target }) =>
              target.selectionEnd === 0 && target.setSelectionRange(text.length, text.length)
            }
            onKeyDown={(event) => event.key === "Escape" && text === base && form.reset()}
            {...form.field("text")}
          />
          <Overtaken edit={textEdit} />
          <FormActions form={form} submit="Save" onCancel={form.reset} />
        </Form>
      ) : (
        saved && <Markdown text={saved} />
      )}
    </Card>
  );
}
