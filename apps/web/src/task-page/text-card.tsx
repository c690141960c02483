import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { updateTask } from "../tasks/update-task.ts";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { TextArea } from "../ui/fields.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { Markdown } from "../ui/markdown.tsx";
import { Problem } from "../ui/problem.tsx";
import { useDiscard } from "../ui/use-discard.tsx";
import { useHotkeys } from "../ui/use-hotkeys.ts";
import { useReturningFocus } from "../ui/use-returning-focus.ts";
import type { Task } from "./task-query.ts";
import { Overtaken, type TextEdit, useTextEdit } from "./text-edit.tsx";
import { useTaskUploads } from "./use-task-uploads.ts";

const texts = {
  description: { title: "Description", purpose: "What the work is" },
  rules: { title: "Rules", purpose: "How it must be done" },
  summary: { title: "Summary", purpose: "Where it stands" },
};

interface TextProps {
  task: Task;
  name: keyof typeof texts;
}

export const textNames = Object.keys(texts) as TextProps["name"][];

/** The card and the button that stands in for it share one draft, and with it whether the editor is open. */
function useText({ task, name }: TextProps): TextEdit {
  return useTextEdit({
    draft: `${name}:${task.id}`,
    saved: task[name],
    version: task[`${name}Version`],
    save: (text, version) => updateTask(task, { [name]: text, version }),
  });
}

/** One of the task's three texts. An empty one has no card, only an `AddText` button. */
export function TextCard({ task, name }: TextProps): ReactNode {
  const { title, purpose } = texts[name];
  const textEdit = useText({ task, name });
  const { form, saved } = textEdit;
  const { text, base } = form.values;
  const [discard, question] = useDiscard(text !== base, form.reset);
  const uploads = useTaskUploads(task);
  const button = useReturningFocus(form.dirty);
  const edit = (): void => textEdit.begin();
  useHotkeys({ e: name === "description" && task.viewerCanEdit && !form.dirty && edit });

  if (!saved && !form.dirty) return null;
  return (
    <Card
      title={title}
      note={form.dirty && text !== saved && "Not saved yet"}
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
            placeholder={purpose}
            hint={
              uploads.pending ? "Attaching…" : "Markdown. Pasted or dropped files are attached to the task."
            }
            onFocus={({ target }) =>
              target.selectionEnd === 0 && target.setSelectionRange(text.length, text.length)
            }
            onKeyDown={(event) => event.key === "Escape" && text === base && form.reset()}
            {...uploads.target}
            {...form.field("text")}
          />
          <Problem refusal={uploads.refusal} />
          <Overtaken edit={textEdit} />
          <FormActions form={form} submit="Save" onCancel={discard} />
          {question}
        </Form>
      ) : (
        <Markdown text={saved} />
      )}
    </Card>
  );
}

export function AddText({ task, name }: TextProps): ReactNode {
  const { form, saved, begin } = useText({ task, name });
  const button = useReturningFocus(form.dirty);
  if (saved || form.dirty) return null;
  return (
    <Button ref={button} small look="quiet" icon={Plus} title={texts[name].purpose} onClick={() => begin()}>
      Add {name}
    </Button>
  );
}
