import { TriangleAlert } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { graphql, type ResultOf } from "../api/graphql.ts";
import { act } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { providerNames } from "../providers/connect-provider.tsx";
import { paths } from "../shell/paths.ts";
import { useViewer } from "../shell/viewer.ts";
import { Card } from "../ui/card.tsx";
import { SelectField, TextField } from "../ui/fields.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { NumberField } from "../ui/number-field.tsx";
import { Sentence } from "../ui/problem.tsx";
import { toast } from "../ui/toast.tsx";
import { type Binding, useForm } from "../ui/use-form.ts";
import { type Agent, runtimeOptions, runtimes, UpdateAgent } from "./agent-query.ts";
import { printCommand, readCommand } from "./command-line.ts";

const Choices = graphql(`
  query RuntimeChoices {
    credentials { id name model isDefault }
    acpPresets { title command install installed note providers }
  }
`);

type Preset = ResultOf<typeof Choices>["acpPresets"][number];

export function RuntimeCard({ agent }: { agent: Agent }): ReactNode {
  const choices = useRead(Choices, {}, { pause: !useViewer().globalAdmin }).data;
  const form = useForm({
    draft: `runtime:${agent.id}`,
    initial: {
      runtime: agent.runtime,
      model: agent.model ?? "",
      maxConcurrentRuns: agent.maxConcurrentRuns as number | null,
      credential: agent.credential?.id ?? "",
      command: printCommand(agent.command ?? []),
    },
    submit(_, { credential, command, ...rest }) {
      const outside = choices && {
        credential: credential === "" ? null : credential,
        command: command === undefined ? undefined : readCommand(command),
      };
      return act(UpdateAgent, { input: { agent: agent.id, ...rest, ...outside } });
    },
    onDone: () => toast("Saved. It applies from the next run."),
  });
  const { runtime } = form.values;
  const credentials = choices?.credentials ?? [];
  const usual = credentials.find(({ isDefault }) => isDefault);
  const used = credentials.find(({ id }) => id === form.values.credential) ?? usual;
  return (
    <Card title="Runtime">
      <Form form={form}>
        <div className="form-row">
          <SelectField
            label="Runs as"
            options={runtimeOptions}
            hint={runtimes[runtime].hint}
            {...form.field("runtime")}
          />
          <NumberField
            label="Runs at once"
            hint="Further runs wait their turn."
            {...form.field("maxConcurrentRuns")}
          />
        </div>
        {runtime !== "EXTERNAL" && (
          <div className="form-row">
            {choices && (
              <SelectField
                label="Credential"
                options={[
                  { value: "", label: usual ? `The default (${usual.name})` : "None yet" },
                  ...credentials.map(({ id, name }) => ({ value: id, label: name })),
                ]}
                hint={
                  !usual && (
                    <Link className="link" href={paths.settings}>
                      Connect a provider
                    </Link>
                  )
                }
                {...form.field("credential")}
              />
            )}
            <TextField
              label="Model"
              placeholder={used?.model}
              hint="Empty uses the credential's."
              {...form.field("model")}
            />
          </div>
        )}
        {runtime === "ACP" &&
          (choices ? (
            <Program presets={choices.acpPresets} command={form.field("command")} />
          ) : (
            <p className="muted">A global admin chooses the program that it runs.</p>
          ))}
        <FormActions form={form} submit="Save" disabled={!form.dirty} />
      </Form>
    </Card>
  );
}

function Program({ presets, command }: { presets: readonly Preset[]; command: Binding<string> }): ReactNode {
  const options = presets.map(({ title, command }) => ({ value: printCommand(command), label: title }));
  const preset = presets.find((each) => printCommand(each.command) === command.value);
  const providers = preset?.providers.map((provider) => providerNames[provider]).join(", ");
  return (
    <>
      <div className="form-row">
        <SelectField
          label="Program"
          options={[...options, { value: "", label: "Another ACP agent" }]}
          value={preset ? command.value : ""}
          hint={preset && <Sentence text={`Works with: ${providers}. ${preset.note ?? ""}`} />}
          onChange={command.onChange}
        />
        <TextField
          label="Command"
          className="input mono"
          hint="Quote an argument that has spaces."
          {...command}
        />
      </div>
      {preset && !preset.installed && (
        <p className="notice warn">
          <TriangleAlert />
          <span>
            {preset.title} is not on the server yet. Install it there with <code>{preset.install}</code>
          </span>
        </p>
      )}
    </>
  );
}
