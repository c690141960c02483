import { FolderGit2 } from "lucide-react";
import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { graphql } from "../api/graphql.ts";
import { act } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { AttachButton } from "../files/attach-button.tsx";
import { FileList } from "../files/file-list.tsx";
import { type Attachment, useUploads } from "../files/use-uploads.ts";
import type { NewTaskPlace } from "../shell/overlay.ts";
import { paths } from "../shell/paths.ts";
import { ProjectQuery } from "../shell/project.ts";
import { useViewer } from "../shell/viewer.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { TextArea, TextField } from "../ui/fields.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { Problem } from "../ui/problem.tsx";
import { toast } from "../ui/toast.tsx";
import { useForm } from "../ui/use-form.ts";
import { useIdempotencyKey } from "../ui/use-idempotency-key.ts";
import { CadenceField } from "./cadence-field.tsx";
import { LabelsAndDate } from "./labels-and-date.tsx";
import { Picker, repositoryChoices } from "./picker.tsx";
import { type Priority, priorityChoices } from "./priority.tsx";
import { isClosed, type Status, statusChoices } from "./status.tsx";
import { workerChoices, workerInput } from "./workers.ts";

const CreateTask = graphql(`
  mutation CreateTask($input: CreateTaskInput!) { createTask(input: $input) { id key } }
`);

export function NewTaskDialog({ place, onClose }: { place: NewTaskPlace; onClose(): void }): ReactNode {
  const name = useViewer().projects.find(({ key }) => key === place.project)?.name;
  return (
    <Dialog
      title={place.parent ? `New sub-task of ${place.parent.key}` : `New task in ${name}`}
      size="wide"
      onClose={onClose}
    >
      <NewTaskForm
        place={place}
        onDone={(key) => {
          onClose();
          toast(`${key} created.`, { href: paths.task(key), label: "Open" });
        }}
      />
    </Dialog>
  );
}

export function NewTaskForm({
  place,
  onDone,
}: {
  place: NewTaskPlace;
  onDone(key: string): void;
}): ReactNode {
  const { project, parent } = place;
  const team = useRead(ProjectQuery, { key: project }).data?.project;
  const agents = team?.agents ?? [];
  const repositories = team?.repositories ?? [];
  const draft = `new-task:${parent?.id ?? project}`;
  const once = useIdempotencyKey(draft);
  const form = useForm({
    draft,
    initial: {
      title: "",
      description: "",
      rules: "",
      cadence: "",
      assignee: "",
      repository: null as string | null,
      status: "TODO" as Status,
      priority: "NORMAL" as Priority,
      labels: [] as string[],
      dueOn: null as string | null,
      files: [] as Attachment[],
    },
    submit({ files, cadence, assignee, ...fields }) {
      const optional = {
        parent: parent?.id,
        cadence: cadence || null,
        ...(assignee && workerInput(assignee)),
      };
      const input = { project, ...fields, ...optional, attachments: files.map(({ id }) => id) };
      return act(CreateTask, { input: { ...input, idempotencyKey: once.keyFor(input) } });
    },
    onDone({ createTask }) {
      once.forget();
      onDone(createTask.key);
    },
  });
  const { files, rules, cadence, assignee, status, priority } = form.values;
  const uploads = useUploads(project, (added) => form.set({ files: [...files, ...added] }));
  const [more, showMore] = useState<false | "drafted" | "asked">(Boolean(rules || cadence) && "drafted");
  const opened = useRef(false);
  useLayoutEffect(() => {
    if (opened.current) return;
    opened.current = true;
    // Choices with nothing written are no draft, and must not lie in wait for the next task.
    const { title, description } = form.values;
    if (!title && !description && !rules && files.length === 0) form.reset();
    // The column's button says where this task goes, now and after a reload.
    if (place.status) form.set({ status: place.status });
  });

  return (
    <div {...uploads.target}>
      <Form form={form} held={uploads.pending}>
        <TextField
          label="Title"
          hideLabel
          className="input bare new-task-title"
          placeholder="What needs doing?"
          autoFocus
          {...form.field("title")}
        />
        <TextArea
          label="Description"
          hideLabel
          className="input bare"
          placeholder="Describe the work. Markdown works, and files can be pasted or dropped."
          {...form.field("description")}
        />
        {more && (
          <TextArea
            label="Rules"
            placeholder="How it must be done"
            autoFocus={more === "asked"}
            {...form.field("rules")}
          />
        )}
        {more && !parent && <CadenceField {...form.field("cadence")} />}
        <FileList
          files={files}
          onRemove={({ id }) => form.set({ files: files.filter((file) => file.id !== id) })}
        />
        <Problem refusal={uploads.refusal} />
        <div className="row wrap">
          <Picker
            label="Status"
            value={status}
            choices={statusChoices.filter(({ value }) => !isClosed(value))}
            onChange={(status) => form.set({ status })}
          />
          <Picker
            label="Priority"
            value={priority}
            choices={priorityChoices}
            onChange={(priority) => form.set({ priority })}
          />
          {team && agents[0] && (
            <Picker
              label="Assignee"
              value={assignee || (agents.find(({ handle }) => handle === "captain") ?? agents[0]).handle}
              choices={workerChoices(team)}
              onChange={(assignee) => form.set({ assignee })}
            />
          )}
          {team && <LabelsAndDate project={team} values={form.values} onChange={form.set} />}
          {repositories.length > 1 && (
            <Picker
              label="Repository"
              value={form.values.repository ?? (parent ? "" : (repositories[0]?.name ?? ""))}
              choices={[
                ...(parent ? [{ value: "", label: "Its parent's repository", icon: <FolderGit2 /> }] : []),
                ...repositoryChoices(repositories),
              ]}
              onChange={(repository) => form.set({ repository: repository || null })}
            />
          )}
        </div>
        <FormActions form={form} submit="Create task" disabled={uploads.pending}>
          <AttachButton uploads={uploads} />
          {!more && (
            <Button small look="quiet" onClick={() => showMore("asked")}>
              {parent ? "Rules" : "Rules and schedule"}
            </Button>
          )}
        </FormActions>
      </Form>
    </div>
  );
}
