import Router from "next/router";
import type { ReactNode } from "react";
import { type Enum, graphql } from "../api/graphql.ts";
import { act } from "../api/use-action.ts";
import { paths } from "../shell/paths.ts";
import { useProject } from "../shell/project.ts";
import { FormDialog } from "../ui/dialog.tsx";
import { SelectField, TextArea, TextField } from "../ui/fields.tsx";
import { slug } from "../ui/slug.ts";
import { useForm } from "../ui/use-form.ts";
import { runtimeOptions, runtimes } from "./agent-query.ts";

const Create = graphql(`
  mutation Hire($input: CreateAgentInput!) { createAgent(input: $input) { id handle runtime } }
`);

export function Hire({ onClose }: { onClose(): void }): ReactNode {
  const { key, agents } = useProject();
  const form = useForm({
    draft: `hire:${key}`,
    initial: { name: "", handle: "", manager: "", runtime: "MODEL" as Enum<"Runtime">, prompt: "" },
    submit: ({ handle, manager, ...rest }) =>
      act(Create, {
        input: { ...rest, project: key, handle: handle || slug(rest.name), manager: manager || undefined },
      }),
    // The other runtimes need a command or a token before they can work.
    onDone: ({ createAgent: { handle, runtime } }) =>
      Router.push(paths.agent(key, handle) + (runtime === "MODEL" ? "" : "?tab=settings")),
  });
  const managers = agents.map(({ handle, name }) => ({
    value: handle === "captain" ? "" : handle,
    label: name,
  }));
  return (
    <FormDialog title="Hire an agent" size="wide" form={form} submit="Hire" onClose={onClose}>
      <div className="form-row">
        <TextField label="Name" placeholder="Designer" {...form.field("name")} />
        <TextField
          label="Handle"
          placeholder={slug(form.values.name)}
          hint="What follows the @ in a mention."
          {...form.field("handle")}
        />
      </div>
      <div className="form-row">
        <SelectField label="Reports to" options={managers} {...form.field("manager")} />
        <SelectField
          label="Runtime"
          options={runtimeOptions}
          hint={runtimes[form.values.runtime].hint}
          {...form.field("runtime")}
        />
      </div>
      <TextArea
        label="Instructions"
        placeholder="What it is responsible for, how it works, and when it hands over."
        {...form.field("prompt")}
      />
    </FormDialog>
  );
}
