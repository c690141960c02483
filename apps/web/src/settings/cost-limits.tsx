import type { ReactNode } from "react";
import { graphql, type ResultOf } from "../api/graphql.ts";
import type { Outcome } from "../api/refusal.ts";
import { announce } from "../api/topics.ts";
import { act } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { UnpricedNotice } from "../coach/unpriced-notice.tsx";
import { useProject } from "../shell/project.ts";
import { Card } from "../ui/card.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { NumberField } from "../ui/number-field.tsx";
import { costOf } from "../ui/numbers.ts";
import { Waiting } from "../ui/states.tsx";
import { toast } from "../ui/toast.tsx";
import { useForm } from "../ui/use-form.ts";

const CostLimitsQuery = graphql(`
  query CostLimits($key: String!) {
    project(key: $key) {
      id key name monthlyCostLimit
      monthSpending { cost unpricedTokens byModel { model unpricedTokens } }
      agents { id name monthlyCostLimit monthSpending { cost unpricedTokens } }
    }
  }
`);

const LimitProject = graphql(`
  mutation LimitProject($project: String!, $limit: Float) {
    updateProject(input: { project: $project, monthlyCostLimit: $limit }) { id monthlyCostLimit budgetLevel budgetText }
  }
`);

const LimitAgent = graphql(`
  mutation LimitAgent($agent: ID!, $limit: Float) {
    updateAgent(input: { agent: $agent, monthlyCostLimit: $limit }) { id monthlyCostLimit connected disconnection }
  }
`);

export function CostLimits(): ReactNode {
  const { data, refusal } = useRead(CostLimitsQuery, { key: useProject().key }, { on: ["runs"] });
  return (
    <Card title="Monthly limits" note="In US dollars. Runs wait once one is spent">
      {data ? <CostLimitsForm project={data.project} /> : <Waiting refusal={refusal} />}
    </Card>
  );
}

function CostLimitsForm({ project }: Pick<ResultOf<typeof CostLimitsQuery>, "project">): ReactNode {
  const payers = [{ ...project, name: "The whole project" }, ...project.agents];
  const form = useForm<Record<string, number | null>, unknown>({
    setting: `cost-limits:${project.key}`,
    initial: Object.fromEntries(payers.map(({ id, monthlyCostLimit }) => [id, monthlyCostLimit])),
    async submit(_, typed): Promise<Outcome> {
      for (const { id } of payers.filter((payer) => payer.id in typed)) {
        const limit = typed[id];
        const { refusal } = await (id === project.id
          ? act(LimitProject, { project: project.key, limit })
          : act(LimitAgent, { agent: id, limit }));
        if (refusal) return { refusal: { ...refusal, field: id } };
      }
      return { data: {} };
    },
    onDone() {
      announce("runs");
      toast("Saved.");
    },
  });
  return (
    <Form form={form}>
      <UnpricedNotice byModel={project.monthSpending.byModel} />
      <div className="form-row settings-limits">
        {payers.map(({ id, name, monthSpending }) => (
          <NumberField
            key={id}
            label={name}
            step="any"
            placeholder="No limit"
            hint={monthSpending && `This month: ${costOf(monthSpending)}`}
            {...form.field(id)}
          />
        ))}
      </div>
      <FormActions form={form} submit="Save" disabled={!form.dirty} />
    </Form>
  );
}
