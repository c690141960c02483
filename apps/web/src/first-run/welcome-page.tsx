import { Check } from "lucide-react";
import Router from "next/router";
import type { ReactNode } from "react";
import { graphql } from "../api/graphql.ts";
import { useRead } from "../api/use-read.ts";
import { ConnectProvider } from "../providers/connect-provider.tsx";
import { AddRunner } from "../runners/add-runner.tsx";
import { RepositoryForm } from "../settings/repository-form.tsx";
import { Page } from "../shell/page.tsx";
import { paths } from "../shell/paths.ts";
import { useParam, useSetParams } from "../shell/use-param.ts";
import { NewTaskForm } from "../tasks/new-task.tsx";
import { Button } from "../ui/button.tsx";
import { Sentence, Warning } from "../ui/problem.tsx";
import { Waiting } from "../ui/states.tsx";
import { ProjectForm } from "./project-form.tsx";

const Connected = graphql(
  `query Connected { credentials { id name model isDefault } runners { id name onServer viewerIsOwner agents { id } } }`,
);
const Sandbox = graphql("query Sandbox { sandboxProblem }");

const Repository = graphql(
  `query FirstRepository($key: String!) { project(key: $key) { id repository { url } } }`,
);

/** The steps follow from what exists and from the address, so a reload stays where it was. */
export function WelcomePage(): ReactNode {
  const { data, refusal } = useRead(Connected, {});
  const sandboxProblem = useRead(Sandbox, {}).data?.sandboxProblem;
  const setParams = useSetParams();
  const skipped = useParam("provider") === "later";
  const withoutCode = useParam("repository") === "later";
  const project = useParam("in");
  const credential = data?.credentials.find(({ isDefault }) => isDefault);
  const runner = data?.runners.find(({ viewerIsOwner, agents }) => viewerIsOwner && agents.length > 0);
  const { data: made, refusal: missing } = useRead(Repository, { key: project }, { pause: !project });
  const repository = made?.project.repository?.url ?? (withoutCode ? "Skipped" : undefined);
  const step = project ? (repository ? 4 : 3) : credential || runner || skipped ? 2 : 1;

  return (
    <Page title="Welcome" width="narrow">
      <div className="welcome">
        <h2>Put your first team to work</h2>
        <p className="muted">
          Agents do the tasks and you steer. When a task is done, the Coach turns your corrections into rules
          that they keep.
        </p>
      </div>
      {sandboxProblem && (
        <Warning>
          Agents that run on this server get no shell and cannot change code.{" "}
          <Sentence text={sandboxProblem} />
        </Warning>
      )}
      {!data ? (
        <Waiting refusal={refusal} />
      ) : (
        <ol className="stack">
          <Step
            number={1}
            current={step}
            title="Choose what runs your agents"
            result={
              credential
                ? `${credential.name}, ${credential.model}`
                : runner
                  ? `Your runner “${runner.name}”`
                  : "Skipped"
            }
          >
            <h4 className="step-choice">The coding agent that you already have</h4>
            <AddRunner serverHasOne={data.runners.some(({ onServer }) => onServer)} />
            <h4 className="step-choice">Or a model provider's API key</h4>
            <ConnectProvider onDone={() => setParams({ provider: "" })}>
              <Button look="quiet" onClick={() => setParams({ provider: "later" })}>
                Skip for now
              </Button>
            </ConnectProvider>
          </Step>
          <Step number={2} current={step} title="Create a project" result={project}>
            <ProjectForm onDone={(key) => setParams({ in: key })} />
          </Step>
          <Step number={3} current={step} title="Connect your code" result={repository}>
            {!made && <Waiting refusal={missing} />}
            {made && (
              <div className="stack">
                <p className="muted">
                  Each task then gets a branch of its own and ends in a pull request, which you merge. Without
                  code, the team delivers comments and documents.
                </p>
                <RepositoryForm
                  project={project}
                  cancel="Skip for now"
                  onCancel={() => setParams({ repository: "later" })}
                  onDone={() => setParams({ repository: "" })}
                />
              </div>
            )}
          </Step>
          <Step number={4} current={step} title="File the first task">
            <NewTaskForm place={{ project }} onDone={(key) => Router.push(paths.task(key))} />
          </Step>
        </ol>
      )}
    </Page>
  );
}

interface StepProps {
  number: number;
  current: number;
  title: string;
  result?: string;
  children: ReactNode;
}

function Step({ number, current, title, result, children }: StepProps): ReactNode {
  const done = number < current;
  return (
    <li className="card step" aria-current={number === current ? "step" : undefined} data-done={done}>
      <header>
        <span className="step-number">{done ? <Check /> : number}</span>
        <h3>{title}</h3>
        {done && <span className="faint grow truncate">{result}</span>}
      </header>
      {number === current && <div className="card-body">{children}</div>}
    </li>
  );
}
