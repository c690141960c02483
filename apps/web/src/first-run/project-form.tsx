import type { ReactNode } from "react";
import { graphql } from "../api/graphql.ts";
import { act } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { TextField } from "../ui/fields.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { Problem } from "../ui/problem.tsx";
import { useForm } from "../ui/use-form.ts";

const Templates = graphql(`query Templates { templates { name description handles } }`);
const CreateProject = graphql(`
  mutation CreateProject($input: CreateProjectInput!) { createProject(input: $input) { id key } }
`);

const DEFAULT_TEMPLATE = "software";

export function ProjectForm({ onDone }: { onDone(key: string): void }): ReactNode {
  const { data, refusal } = useRead(Templates, {});
  const templates = data?.templates ?? [];
  const form = useForm({
    draft: "new-project",
    initial: { name: "", key: null as string | null, template: DEFAULT_TEMPLATE },
    submit: (values) =>
      act(CreateProject, {
        input: {
          ...values,
          timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
          key: values.key ?? suggestKey(values.name),
        },
      }),
    onDone: ({ createProject }) => onDone(createProject.key),
  });
  const key = form.values.key ?? suggestKey(form.values.name);
  return (
    <Form form={form}>
      <div className="form-row">
        <TextField label="Name" placeholder="Website" autoFocus {...form.field("name")} />
        <TextField
          label="Key"
          placeholder="WEB"
          hint={`Tasks will be ${key.toUpperCase() || "WEB"}-1 and so on.`}
          {...form.field("key")}
          value={key}
        />
      </div>
      <fieldset className="templates">
        <legend>Team</legend>
        <Problem refusal={refusal} />
        {templates
          .toSorted((a, b) => b.handles.length - a.handles.length || b.name.localeCompare(a.name))
          .map(({ name, description, handles }) => (
            <label key={name}>
              <input
                type="radio"
                name="template"
                checked={form.values.template === name}
                onChange={() => form.set({ template: name })}
              />
              <span className="row wrap">
                <strong>{name}</strong>
                <span className="faint">{handles.map((handle) => `@${handle}`).join(" ")}</span>
              </span>
              <span className="muted">{description}</span>
            </label>
          ))}
      </fieldset>
      <FormActions form={form} submit="Create project" />
    </Form>
  );
}

/** The initials of several words, or the start of one. */
function suggestKey(name: string): string {
  const words =
    name
      .normalize("NFD")
      .replace(/\p{M}/gu, "")
      .toUpperCase()
      .match(/[A-Z][A-Z0-9]*/g) ?? [];
  return (words.length > 1 ? words.map((word) => word[0]).join("") : (words[0] ?? "")).slice(0, 3);
}
