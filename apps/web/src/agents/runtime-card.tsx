import Link from "next/link";
import type { ReactNode } from "react";
import { type Enum, graphql, type ResultOf } from "../api/graphql.ts";
import { act } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { providerNames } from "../providers/connect-provider.tsx";
import { placeAmong, RunnerFields } from "../runners/runner-fields.tsx";
import { GiveAgent, RunnersQuery } from "../runners/runner-query.ts";
import { paths } from "../shell/paths.ts";
import { useProject } from "../shell/project.ts";
import { useViewer } from "../shell/viewer.ts";
import { Card } from "../ui/card.tsx";
import { SelectField, TextField } from "../ui/fields.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { NumberField } from "../ui/number-field.tsx";
import { Sentence, Warning } from "../ui/problem.tsx";
import { toast } from "../ui/toast.tsx";
import { type Binding, useForm } from "../ui/use-form.ts";
import { type Agent, ON_A_RUNNER, runtimeOptions, runtimes, UpdateAgent } from "./agent-query.ts";
import { printCommand, readCommand } from "./command-line.ts";

const Choices = graphql(`
  query RuntimeChoices {
    credentials { id name model isDefault }
    acpPresets { title command install installed note providers }
  }
`);

type Preset = ResultOf<typeof Choices>["acpPresets"][number];

const efforts: { value: Enum<"ReasoningEffort"> | ""; label: string }[] = [
  { value: "", label: "The default" },
  { value: "LOW", label: "Low" },
  { value: "MEDIUM", label: "Medium" },
  { value: "HIGH", label: "High" },
];

export function RuntimeCard({ agent }: { agent: Agent }): ReactNode {
  const choices = useRead(Choices, {}, { pause: !useViewer().globalAdmin }).data;
  const { key } = useProject();
  const runners = useRead(RunnersQuery, {}).data?.runners.filter(
    ({ id, viewerIsOwner, offeredTo }) =>
      viewerIsOwner || id === agent.runner?.id || offeredTo.some((each) => each.key === key),
  );
  const form = useForm({
    setting: `runtime:${agent.id}`,
    initial: {
      runtime: (agent.runner ? "RUNNER" : agent.runtime) as Enum<"Runtime"> | "RUNNER",
      runner: agent.runner?.id ?? "",
      program: agent.program ?? "",
      model: agent.model ?? "",
      maxConcurrentRuns: agent.maxConcurrentRuns as number | null,
      monthlyCostLimit: agent.monthlyCostLimit,
      maxOutputTokens: agent.maxOutputTokens,
      reasoningEffort: (agent.reasoningEffort ?? "") as Enum<"ReasoningEffort"> | "",
      credential: agent.credential?.id ?? "",
      command: printCommand(agent.command ?? []),
    },
    async submit(values, { credential, command, reasoningEffort, runtime, runner, program, ...rest }) {
      if (values.runtime === "RUNNER" || runtime === "RUNNER") {
        const { model, maxConcurrentRuns, monthlyCostLimit } = rest;
        const place = placeAmong(runners ?? [], values);
        const moves = (runtime ?? runner ?? program ?? model) !== undefined;
        const input = {
          agent: agent.id,
          runner: place.runner?.id ?? "",
          program: place.program,
          model: values.model,
        };
        const { refusal } = moves ? await act(GiveAgent, { input }) : { refusal: undefined };
        return refusal
          ? { refusal }
          : act(UpdateAgent, { input: { agent: agent.id, maxConcurrentRuns, monthlyCostLimit } });
      }
      const outside = choices && {
        credential: credential === "" ? null : credential,
        command: command === undefined ? undefined : readCommand(command),
      };
      return act(UpdateAgent, {
        input: {
          agent: agent.id,
          runtime,
          ...rest,
          ...outside,
          reasoningEffort: reasoningEffort === "" ? null : reasoningEffort,
        },
      });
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
            options={[...runtimeOptions, { value: "RUNNER", label: ON_A_RUNNER.label }]}
            hint={(runtime === "RUNNER" ? ON_A_RUNNER : runtimes[runtime]).hint}
            {...form.field("runtime")}
            // A provider and a runner's program name their models differently.
            onChange={(chosen) =>
              form.set({ runtime: chosen, ...([chosen, runtime].includes("RUNNER") && { model: "" }) })
            }
          />
          <NumberField
            label="Runs at once"
            hint="Further runs wait their turn."
            {...form.field("maxConcurrentRuns")}
          />
          <NumberField
            label="Dollars a month"
            step="any"
            placeholder="No limit"
            hint="Its runs wait once that is spent."
            {...form.field("monthlyCostLimit")}
          />
        </div>
        {runtime === "RUNNER" && runners && (
          <RunnerFields
            runners={runners}
            runner={form.field("runner")}
            program={form.field("program")}
            model={form.field("model")}
          />
        )}
        {(runtime === "MODEL" || runtime === "ACP") && (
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
        {runtime === "MODEL" && (
          <div className="form-row">
            <SelectField
              label="Reasoning effort"
              options={efforts}
              hint="More is slower and dearer. Not every model takes one."
              {...form.field("reasoningEffort")}
            />
            <NumberField
              label="Output limit"
              placeholder="The default"
              hint="Tokens in one answer, its reasoning included."
              {...form.field("maxOutputTokens")}
            />
          </div>
        )}
        {runtime === "ACP" &&
          (choices ? (
            <Program presets={choices.acpPresets} command={form.field("command")} />
          ) : (
            <p className="muted">A global admin chooses the program that it runs.</p>
          ))}
        <FormActions
          form={form}
          submit="Save"
          disabled={!form.dirty || (runtime === "RUNNER" && !runners?.length)}
        />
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
        <Warning>
          {preset.title} is not on the server yet. Install it there with <code>{preset.install}</code>
        </Warning>
      )}
    </>
  );
}
