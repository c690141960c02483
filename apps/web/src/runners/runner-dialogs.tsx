import type { ReactNode } from "react";
import type { Outcome } from "../api/refusal.ts";
import { act } from "../api/use-action.ts";
import { useViewer } from "../shell/viewer.ts";
import { FormDialog } from "../ui/dialog.tsx";
import { CheckField, SelectField, TextField } from "../ui/fields.tsx";
import { useForm } from "../ui/use-form.ts";
import { AgentChoice, useTeams } from "./agent-choice.tsx";
import { GiveAgent, programOptions, type Runner, UpdateRunner, usualProgram } from "./runner-query.ts";

interface Props {
  runner: Runner;
  onClose(): void;
}

export function GiveAgents({ runner, onClose }: Props): ReactNode {
  const teams = useTeams();
  const form = useForm({
    initial: { program: usualProgram(runner.programs), model: "", agents: [] as string[] },
    async submit({ agents, ...choice }): Promise<Outcome<boolean>> {
      for (const agent of agents) {
        const { refusal } = await act(GiveAgent, { input: { agent, runner: runner.id, ...choice } });
        if (refusal) return { refusal };
      }
      return { data: true };
    },
    onDone: onClose,
  });
  return (
    <FormDialog
      title={`Give agents to ${runner.name}`}
      form={form}
      submit="Give"
      disabled={form.values.agents.length === 0}
      onClose={onClose}
    >
      <div className="form-row">
        <SelectField label="Program" options={programOptions(runner.programs)} {...form.field("program")} />
        <TextField label="Model" placeholder="The program's own choice" {...form.field("model")} />
      </div>
      {teams?.length === 0 && (
        <p className="muted">Admins give agents to a runner. Offer it to a project, and ask one.</p>
      )}
      <AgentChoice
        teams={teams ?? []}
        value={form.values.agents}
        onChange={(agents) => form.set({ agents })}
      />
    </FormDialog>
  );
}

export function EditRunner({ runner, onClose }: Props): ReactNode {
  const viewer = useViewer();
  // An offer can be taken back from a project that has been archived since.
  const projects = viewer.withArchived.filter(
    ({ key }) =>
      runner.offeredTo.some((each) => each.key === key) ||
      viewer.projects.some((each) => each.key === key && each.viewerCanEditTasks),
  );
  const form = useForm({
    initial: { name: runner.name, offeredTo: runner.offeredTo.map(({ key }) => key) },
    submit: (_, typed) => act(UpdateRunner, { input: { runner: runner.id, ...typed } }),
    onDone: onClose,
  });
  const { offeredTo } = form.values;
  return (
    <FormDialog
      title={`Rename or offer ${runner.name}`}
      form={form}
      submit="Save"
      disabled={!form.dirty}
      onClose={onClose}
    >
      <TextField label="Name" {...form.field("name")} />
      <fieldset className="runner-choice">
        <legend>The admins of these projects may give it agents</legend>
        {projects.map(({ key, name }) => (
          <CheckField
            key={key}
            label={name}
            value={offeredTo.includes(key)}
            onChange={(on) =>
              form.set({ offeredTo: on ? [...offeredTo, key] : offeredTo.filter((each) => each !== key) })
            }
          />
        ))}
      </fieldset>
      <p className="muted">Whoever gives it an agent, it takes only work that you filed, woke or approved.</p>
    </FormDialog>
  );
}
