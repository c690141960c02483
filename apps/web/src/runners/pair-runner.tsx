import type { ReactNode } from "react";
import { graphql } from "../api/graphql.ts";
import { act } from "../api/use-action.ts";
import { Card } from "../ui/card.tsx";
import { SelectField } from "../ui/fields.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { useForm } from "../ui/use-form.ts";
import { AgentChoice, unservedAgents, useTeams } from "./agent-choice.tsx";
import { ProgramProblem } from "./program-problem.tsx";
import { type Program, programOptions, usualProgram } from "./runner-query.ts";

const Pair = graphql(`
  mutation PairRunner($code: String!, $agents: [ID!], $program: String) {
    pairRunner(code: $code, agents: $agents, program: $program) { id }
  }
`);

interface PairRunnerProps {
  code: string;
  name: string;
  machine: { name: string; programs: readonly Program[] };
  onPaired(): void;
  onDecline(): void;
}

export function PairRunner({ code, name, machine, onPaired, onDecline }: PairRunnerProps): ReactNode {
  const { programs } = machine;
  const teams = useTeams();
  const form = useForm({
    initial: { program: usualProgram(programs), agents: unservedAgents(teams ?? []) },
    submit: (values) => act(Pair, { code, ...(programs.length > 0 && values) }),
    onDone: onPaired,
  });
  return (
    <Card title={`“${name}” asks to be your runner`} note={machine.name}>
      <Form form={form}>
        <p className="pairing-code mono">{code}</p>
        <p className="muted">
          Go on only if you began this yourself a moment ago, and your terminal shows the same code. That
          machine will see the tasks and the code of the agents that you give it. It takes only work that you
          file, wake or approve.
        </p>
        {programs.length === 0 ? (
          <p className="muted">
            It has found no coding agent. You can give it agents once one is installed there.
          </p>
        ) : teams?.length === 0 ? (
          <p className="muted">
            Admins give agents to a runner. Offer it to a project on the Runners page, and ask one.
          </p>
        ) : (
          <>
            <SelectField
              label="Run these agents with"
              options={programOptions(programs)}
              {...form.field("program")}
            />
            <ProgramProblem program={programs.find(({ id }) => id === form.values.program)} />
            <AgentChoice
              teams={teams ?? []}
              value={form.values.agents}
              onChange={(agents) => form.set({ agents })}
            />
          </>
        )}
        <FormActions form={form} submit="Connect" disabled={!teams} cancel="Decline" onCancel={onDecline} />
      </Form>
    </Card>
  );
}
