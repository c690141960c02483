import { CircleAlert, Clock, FileText, Lock, Square } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { graphql, type ResultOf } from "../api/graphql.ts";
import { useAction } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { Page, Tabs } from "../shell/page.tsx";
import { paths } from "../shell/paths.ts";
import { useProject } from "../shell/project.ts";
import { useParam } from "../shell/use-param.ts";
import { TaskLink } from "../tasks/task-link.tsx";
import { MakeCaseButton } from "../trials/make-case.tsx";
import { Avatar } from "../ui/avatar.tsx";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { HeaderProblem } from "../ui/header-problem.tsx";
import { dollars, duration } from "../ui/numbers.ts";
import { Empty, Waiting } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";
import { RunLog } from "./run-log.tsx";
import { isLive, RunStatusChip, reasonsOf } from "./run-status.tsx";
import { StopRun } from "./stop-run.ts";

const RunQuery = graphql(`
  query Run($id: ID!) {
    run(id: $id) {
      id kind status reasons attempt queueReasonText error note model viewerCanReadLog runner { id name }
      inputTokens cachedTokens outputTokens tokensEstimated cost startedAt endedAt
      agent { __typename id handle name }
      task { id key title status }
    }
  }
`);

const PromptQuery = graphql(`
  query RunPrompt($id: ID!) { run(id: $id) { id systemPrompt briefing memoryCommit { oid project { id key } } } }
`);

type Run = ResultOf<typeof RunQuery>["run"];

export function RunPage(): ReactNode {
  const project = useProject();
  const id = useParam("run");
  const prompt = useParam("view") === "prompt";
  const { data, refusal } = useRead(RunQuery, { id }, { on: ["runs"] });
  const stop = useAction(StopRun);
  const run = data?.run;
  const crumbs = [{ label: project.name, href: paths.board(project.key) }];
  if (run?.task) crumbs.push({ label: run.task.key, href: paths.task(run.task.key) });
  const tabs = [
    { label: "Log", href: paths.run(project.key, id), current: !prompt },
    { label: "Prompt", href: `${paths.run(project.key, id)}?view=prompt`, current: prompt },
  ];

  return (
    <Page
      title={run ? `${run.agent.name}'s run` : "Run"}
      crumbs={crumbs}
      actions={
        <>
          {run && isLive(run) && project.viewerCanSteer && (
            <Button small icon={Square} pending={stop.pending} onClick={() => stop.run({ run: id })}>
              Stop
            </Button>
          )}
          {run?.kind === "WORK" && run.task && !isLive(run) && <MakeCaseButton run={id} />}
          <HeaderProblem action={stop} />
        </>
      }
    >
      {run ? (
        <>
          <Overview run={run} />
          <Tabs label="View" tabs={tabs} />
          {prompt ? <Prompt key={run.startedAt} id={id} /> : <Log run={run} />}
        </>
      ) : (
        <Waiting refusal={refusal} />
      )}
    </Page>
  );
}

function Log({ run }: { run: Run }): ReactNode {
  if (run.viewerCanReadLog) return <RunLog run={run.id} live={isLive(run)} />;
  return (
    <Empty icon={Lock} title="This log is for those who can see HQ">
      It may quote HQ's prompts and rules. The task's thread shows what came of this run.
    </Empty>
  );
}

function Overview({ run }: { run: Run }): ReactNode {
  const mark = run.tokensEstimated ? " (estimated)" : "";
  const figures = {
    Started: run.startedAt && <Time at={run.startedAt} />,
    Took: run.startedAt && run.endedAt && duration(run.startedAt, run.endedAt),
    "Input tokens": run.inputTokens.toLocaleString("en") + mark,
    "Cached tokens": run.cachedTokens.toLocaleString("en"),
    "Output tokens": run.outputTokens.toLocaleString("en") + mark,
    Cost: run.cost === null ? run.inputTokens + run.outputTokens > 0 && "Unknown" : dollars(run.cost) + mark,
  };
  const facts = [
    reasonsOf(run),
    run.attempt > 1 && `attempt ${run.attempt}`,
    run.model,
    run.runner && `on ${run.runner.name}`,
  ];
  return (
    <>
      <div className="row run-heading">
        <Avatar of={run.agent} large />
        <div className="grow">
          <h2 className="row">
            {run.task ? (
              <TaskLink task={run.task} />
            ) : run.kind === "HISTORY" ? (
              "Past reviews"
            ) : (
              "Retrospective"
            )}
          </h2>
          <p className="faint">{facts.filter(Boolean).join(" · ")}</p>
        </div>
        <RunStatusChip status={run.status} />
      </div>
      {run.queueReasonText && (
        <p className="notice muted">
          <Clock />
          {run.queueReasonText}
        </p>
      )}
      {run.error && (
        <p className="notice bad">
          <CircleAlert />
          {run.error}
        </p>
      )}
      {run.note && run.note !== run.error && <p className="notice">{run.note}</p>}
      <dl className="card run-figures">
        {Object.entries(figures).map(([name, value]) => (
          <div key={name}>
            <dt className="faint">{name}</dt>
            <dd>{value || "–"}</dd>
          </div>
        ))}
      </dl>
    </>
  );
}

function Prompt({ id }: { id: string }): ReactNode {
  const { data, refusal } = useRead(PromptQuery, { id });
  if (!data) return <Waiting refusal={refusal} />;
  const { systemPrompt, briefing, memoryCommit: commit } = data.run;
  if (!systemPrompt && !briefing) {
    return (
      <Empty icon={FileText} title="No prompt to show">
        A prompt is built when its run starts. Those of the CEO and the Coach are for people who can see HQ.
      </Empty>
    );
  }
  const source = commit && (
    <Link className="link" href={paths.commit(commit.project.key, commit.oid)}>
      from commit {commit.oid.slice(0, 7)}
    </Link>
  );
  return (
    <>
      {systemPrompt && (
        <Card title="System prompt" note={source}>
          <pre className="plain-text">{systemPrompt}</pre>
        </Card>
      )}
      {briefing && (
        <Card title="Briefing">
          <pre className="plain-text">{briefing}</pre>
        </Card>
      )}
    </>
  );
}
