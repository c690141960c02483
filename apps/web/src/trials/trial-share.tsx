import Link from "next/link";
import type { ReactNode } from "react";
import { graphql } from "../api/graphql.ts";
import { act } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { paths } from "../shell/paths.ts";
import { useProject } from "../shell/project.ts";
import { Card } from "../ui/card.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { NumberField } from "../ui/number-field.tsx";
import { counted, short } from "../ui/numbers.ts";
import { Problem } from "../ui/problem.tsx";
import { toast } from "../ui/toast.tsx";
import { useForm } from "../ui/use-form.ts";

const ShareQuery = graphql(`
  query TrialShare($key: String!) { project(key: $key) { id trialPercent trialTokensLeft untriedRules { id text } } }
`);

const SetShare = graphql(`
  mutation SetTrialShare($project: String!, $percent: Int!) { setTrialShare(project: $project, percent: $percent) { id trialPercent } }
`);

export function TrialShare(): ReactNode {
  const { key } = useProject();
  const { data, refusal } = useRead(ShareQuery, { key }, { on: ["memory"] });
  const project = data?.project;
  const form = useForm({
    initial: { percent: (project?.trialPercent ?? 0) as number | null },
    submit: ({ percent }) => act(SetShare, { project: key, percent: percent ?? 0 }),
    onDone: () => toast("Saved."),
  });
  if (!project) return <Problem refusal={refusal} />;
  const { trialPercent, trialTokensLeft, untriedRules } = project;
  return (
    <Card
      title="Trials of new rules"
      note={trialPercent > 0 ? `${short(trialTokensLeft)} tokens left today` : "Off"}
    >
      <Form form={form}>
        <NumberField
          label="Share of the daily budget, in percent"
          max={100}
          hint="Above 0, each rule written from now on is tried. One that makes the work worse is withdrawn, and the admins are told."
          {...form.field("percent")}
        />
        {untriedRules.length > 0 && (
          <div className="stack tight">
            <p className="muted">
              Waiting for a case, a turn or enough of the share: {counted(untriedRules.length, "rule")}.
            </p>
            {untriedRules.map(({ id, text }) => (
              <Link key={id} className="link truncate" prefetch={false} href={paths.file(id)}>
                {text}
              </Link>
            ))}
          </div>
        )}
        <FormActions form={form} submit="Save" disabled={!form.dirty}>
          <Link className="link" href={paths.trials(key)}>
            See the trials
          </Link>
        </FormActions>
      </Form>
    </Card>
  );
}
