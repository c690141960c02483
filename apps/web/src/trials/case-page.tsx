import { GitCommitHorizontal } from "lucide-react";
import Link from "next/link";
import Router from "next/router";
import { type ReactNode, useState } from "react";
import { graphql, type ResultOf } from "../api/graphql.ts";
import { act, useAction } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { memoryPaths } from "../memory/places.ts";
import { Page } from "../shell/page.tsx";
import { paths } from "../shell/paths.ts";
import { useProject } from "../shell/project.ts";
import { TaskLink } from "../tasks/task-link.tsx";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { ConfirmButton } from "../ui/confirm-button.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { Problem, Sentence, Warning } from "../ui/problem.tsx";
import { Waiting } from "../ui/states.tsx";
import { useForm } from "../ui/use-form.ts";
import { CaseRow, CaseState, CheckFields } from "./case-query.tsx";
import { ReplayView } from "./replay-view.tsx";
import { TrialButton } from "./start-trial.tsx";
import { TrialList } from "./trials-page.tsx";

const CaseQuery = graphql(
  `query Case($id: ID!) { case(id: $id) { ...CaseRow viewerCanEdit originalRun { id } rule { id text } checks { id kind } } }`,
  [CaseRow],
);

const Update = graphql(`mutation UpdateCase($input: UpdateCaseInput!) { updateCase(input: $input) { id } }`);
const Delete = graphql(`mutation DeleteCase($case: ID!) { deleteCase(case: $case) { id } }`);
const Check = graphql(`mutation CheckCase($case: ID!) { checkCase(case: $case) { id state } }`);

type Case = ResultOf<typeof CaseQuery>["case"];

export function CasePage({ id }: { id: string }): ReactNode {
  const { key, viewerCanSteer } = useProject();
  const { data, refusal } = useRead(CaseQuery, { id }, { on: ["memory", "trials"] });
  const found = data?.case;
  return (
    <Page
      title={found?.task ? `Case from ${found.task.key}` : "Case"}
      crumbs={[{ label: "Cases", href: paths.cases(key) }]}
      actions={
        found?.state === "COUNTS" &&
        viewerCanSteer && (
          <TrialButton
            small
            icon={GitCommitHorizontal}
            input={{ project: key, cases: [id], bisect: true }}
            title="Which commit broke this case?"
            description="It is replayed under the memory's commits since it last passed, narrowing down to the one that broke it."
          >
            Find what broke it
          </TrialButton>
        )
      }
    >
      {!found && <Waiting refusal={refusal} />}
      {found && (
        <>
          <About found={found} />
          {found.checks.length > 0 && (
            <div className="trial-pair">
              {found.checks.map(({ id, kind }) => (
                <Card
                  key={id}
                  title={kind === "ORIGINAL" ? "The original work" : "The accepted work"}
                  note={kind === "ORIGINAL" ? "Must fail" : "Must pass"}
                >
                  <ReplayView id={id} />
                </Card>
              ))}
            </div>
          )}
          <h2>Trials</h2>
          <TrialList of={id} empty={<p className="faint">No trial has replayed it yet.</p>} />
        </>
      )}
    </Page>
  );
}

function About({ found }: { found: Case }): ReactNode {
  const { key, viewerCanSteer } = useProject();
  const { id, criterion, command, state, problem, task, agent, originalRun: run, rule } = found;
  const [editing, setEditing] = useState(false);
  const check = useAction(Check);
  const form = useForm({
    initial: { criterion: criterion ?? "", command: command ?? "" },
    submit: (_, typed) => act(Update, { input: { case: id, ...typed } }),
    onDone: () => setEditing(false),
  });
  const remove = async (): ReturnType<typeof act> => {
    const outcome = await act(Delete, { case: id });
    if (!outcome.refusal) void Router.replace(paths.cases(key));
    return outcome;
  };
  const cancel = (): void => {
    form.reset();
    setEditing(false);
  };
  return (
    <Card
      title="The check"
      note={<CaseState state={state} />}
      actions={
        found.viewerCanEdit &&
        !editing && (
          <>
            <Button small look="quiet" onClick={() => setEditing(true)}>
              Edit
            </Button>
            <ConfirmButton
              action="Delete"
              subject="case"
              title="Delete this case?"
              description="Later trials go without it. The memory's history keeps it."
              onConfirm={remove}
            />
          </>
        )
      }
    >
      {editing ? (
        <Form form={form} label="Edit the case">
          <CheckFields form={form} />
          <FormActions form={form} submit="Save" disabled={!form.dirty} onCancel={cancel} />
        </Form>
      ) : (
        <div className="stack">
          {criterion && (
            <p className="rule-text" dir="auto">
              {criterion}
            </p>
          )}
          {command && <pre className="plain-text">{command}</pre>}
          {problem && (
            <Warning>
              <Sentence text={problem} />
            </Warning>
          )}
          {rule && (
            <p className="muted">
              It taught the rule{" "}
              <Link className="link" dir="auto" href={paths.file(rule.id)}>
                {rule.text}
              </Link>
            </p>
          )}
          <p className="rule-facts">
            {task && <TaskLink task={task} />}
            {run && (
              <Link className="link" href={paths.run(key, run.id)}>
                {agent?.name ?? "The agent"}'s run
              </Link>
            )}
            <Link className="link" href={memoryPaths.fileHistory(id)}>
              History
            </Link>
          </p>
          <Problem refusal={check.refusal} />
          {viewerCanSteer && (state === "UNCHECKED" || state === "UNSOUND") && (
            <div className="row">
              <Button small pending={check.pending} onClick={() => check.run({ case: id })}>
                {state === "UNCHECKED" ? "Check it" : "Check it again"}
              </Button>
            </div>
          )}
        </div>
      )}
    </Card>
  );
}
