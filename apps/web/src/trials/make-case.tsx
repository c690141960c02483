import { ListChecks } from "lucide-react";
import Router from "next/router";
import { type ReactNode, useState } from "react";
import { graphql } from "../api/graphql.ts";
import { act } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { paths } from "../shell/paths.ts";
import { useProject } from "../shell/project.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { SelectField } from "../ui/fields.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { Problem } from "../ui/problem.tsx";
import { Waiting } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";
import { useForm } from "../ui/use-form.ts";
import { CheckFields } from "./case-query.tsx";

const CaseRun = graphql(`
  fragment CaseRun on Run { id caseProblem startedAt agent { __typename id name learnedRules { id text } } }
`);
const OfEntry = graphql(
  `query CorrectedRun($id: ID!) { threadEntry(id: $id) { __typename id correctedRun { ...CaseRun } } }`,
  [CaseRun],
);
const OfRun = graphql(`query RunForCase($id: ID!) { run(id: $id) { ...CaseRun } }`, [CaseRun]);
const Create = graphql(`mutation CreateCase($input: CreateCaseInput!) { createCase(input: $input) { id } }`);

/** The send-back in a thread, or the run itself. */
interface Source {
  entry?: string;
  run?: string;
}

export function isSendBack({
  field,
  before,
  after,
}: {
  field: string;
  before: string | null;
  after: string | null;
}): boolean {
  return (
    field === "STATUS" &&
    (before === "IN_REVIEW" || before === "DONE") &&
    (after === "TODO" || after === "IN_PROGRESS")
  );
}

export function MakeCaseButton(source: Source): ReactNode {
  const [asking, setAsking] = useState(false);
  if (!useProject().viewerCanSteer) return null;
  return (
    <>
      <Button small look={source.entry ? "quiet" : "plain"} icon={ListChecks} onClick={() => setAsking(true)}>
        Make a case
      </Button>
      {asking && <MakeCase {...source} onClose={() => setAsking(false)} />}
    </>
  );
}

function MakeCase({ entry, run: runId, onClose }: Source & { onClose(): void }): ReactNode {
  const ofEntry = useRead(OfEntry, { id: entry ?? "" }, { pause: !entry });
  const ofRun = useRead(OfRun, { id: runId ?? "" }, { pause: !runId });
  const run = entry ? ofEntry.data?.threadEntry.correctedRun : ofRun.data?.run;
  const form = useForm({
    draft: `new-case:${entry ?? runId}`,
    initial: { criterion: "", command: "", rule: "" },
    submit: ({ rule, ...check }) =>
      act(Create, { input: { run: run?.id ?? "", ...check, rule: rule || null } }),
    onDone: ({ createCase }) => void Router.push(paths.case(createCase.id)),
  });
  const problem = run === null ? "No run of an agent came before this send-back." : run?.caseProblem;
  const rules = run?.agent.learnedRules ?? [];
  return (
    <Dialog
      title="Make a case"
      description="A case turns this mistake into a test. Trials have the agent do the same work again, and check what comes of it."
      onClose={onClose}
    >
      {run === undefined && <Waiting refusal={ofEntry.refusal ?? ofRun.refusal} />}
      {problem && <Problem refusal={{ message: problem }} />}
      {run && !problem && (
        <Form form={form}>
          <p className="muted">
            It replays the run that {run.agent.name} began {run.startedAt && <Time at={run.startedAt} />}.
            Before it counts, it must fail on that run's work, and pass on any that was accepted later.
          </p>
          <CheckFields form={form} />
          {rules.length > 0 && (
            <SelectField
              label="The rule that this mistake taught"
              options={[
                { value: "", label: "None" },
                ...rules.map(({ id, text }) => ({ value: id, label: text.slice(0, 100) })),
              ]}
              {...form.field("rule")}
            />
          )}
          <FormActions form={form} submit="Make the case" onCancel={onClose} />
        </Form>
      )}
    </Dialog>
  );
}
