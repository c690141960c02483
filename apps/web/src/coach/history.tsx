import { History as HistoryIcon } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { type Enum, graphql, type ResultOf } from "../api/graphql.ts";
import { useAction } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { ProposalCard } from "../inbox/proposal.tsx";
import { paths } from "../shell/paths.ts";
import { useProject } from "../shell/project.ts";
import { Button, LinkButton } from "../ui/button.tsx";
import { SelectField } from "../ui/fields.tsx";
import { Markdown } from "../ui/markdown.tsx";
import { counted, dollars, short } from "../ui/numbers.ts";
import { Problem } from "../ui/problem.tsx";
import { Empty, Waiting } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";

const StudiesQuery = graphql(`
  query HistoryStudies($key: String!) {
    project(key: $key) {
      id
      repositories { name forge }
      historyStudies {
        id repository status pulls commentCount estimatedTokens estimatedCost summary createdAt run { id }
        leftOut { outsiders bots ownWork noRoom }
        lessons { text proposal { id } comments { reference pull author url path body } }
      }
    }
  }
`);
const Estimate = graphql(`
  mutation EstimateHistoryStudy($key: String!, $repository: String, $pulls: Int) {
    estimateHistoryStudy(project: $key, repository: $repository, pulls: $pulls) { id }
  }
`);
const Start = graphql(`
  mutation StartHistoryStudy($key: String!, $study: ID!) { startHistoryStudy(project: $key, study: $study) { id status } }
`);

type Study = ResultOf<typeof StudiesQuery>["project"]["historyStudies"][number];

const statuses: Record<Enum<"HistoryStudyStatus">, string> = {
  ESTIMATED: "Not started",
  PENDING: "Waiting for the Coach",
  FINISHED: "Finished",
  UNFINISHED: "Not finished",
};
const PURPOSE =
  "The Coach can read what your reviewers wrote on merged pull requests, and propose rules for the corrections that recur. You see an estimate first, and an admin decides on each rule.";
const counts = ["25", "50", "100"].map((value) => ({ value, label: `The last ${value}` }));

export function History(): ReactNode {
  const { key, viewerCanAdminister } = useProject();
  const { data, refusal } = useRead(StudiesQuery, { key }, { on: ["runs", "inbox"] });
  if (!data) return <Waiting refusal={refusal} />;
  const { repositories, historyStudies } = data.project;
  const names = repositories.filter(({ forge }) => forge !== "PLAIN").map(({ name }) => name);
  if (names.length + historyStudies.length === 0) {
    return (
      <Empty
        icon={HistoryIcon}
        title="No repository on a forge"
        action={<LinkButton href={`${paths.projectSettings(key)}?tab=code`}>Connect one</LinkButton>}
      >
        {PURPOSE}
      </Empty>
    );
  }
  const underWay = historyStudies.some(({ status }) => status === "PENDING");
  return (
    <>
      <p className="muted">{PURPOSE}</p>
      {viewerCanAdminister && names.length > 0 && !underWay && <Request repositories={names} />}
      {historyStudies.map((study) => (
        <Entry key={study.id} study={study} />
      ))}
    </>
  );
}

function Request({ repositories }: { repositories: string[] }): ReactNode {
  const { key } = useProject();
  const [repository, setRepository] = useState(repositories[0] as string);
  const [pulls, setPulls] = useState("50");
  const estimate = useAction(Estimate);
  return (
    <>
      <div className="row wrap history-request">
        {repositories.length > 1 && (
          <SelectField
            label="Repository"
            options={repositories.map((value) => ({ value, label: value }))}
            value={repository}
            onChange={setRepository}
          />
        )}
        <SelectField label="Merged pull requests" options={counts} value={pulls} onChange={setPulls} />
        <Button
          pending={estimate.pending}
          onClick={() => estimate.run({ key, repository, pulls: Number(pulls) })}
        >
          Estimate
        </Button>
      </div>
      <Problem refusal={estimate.refusal} />
    </>
  );
}

function Entry({ study }: { study: Study }): ReactNode {
  const { key, viewerCanAdminister } = useProject();
  const {
    id,
    repository,
    status,
    pulls,
    commentCount,
    estimatedTokens,
    estimatedCost,
    summary,
    run,
    lessons,
  } = study;
  const start = useAction(Start);
  return (
    <article className="card stack coach-entry" aria-label={`Past reviews of ${repository}`}>
      <div className="row wrap">
        <h2 className="grow">{repository}</h2>
        <span className="faint">
          <Time at={study.createdAt} />
        </span>
        {run && (
          <Link className="link" prefetch={false} href={paths.run(key, run.id)}>
            View the run
          </Link>
        )}
        <span className={status === "UNFINISHED" ? "chip warn" : "chip"}>{statuses[status]}</span>
      </div>
      <p className="muted">
        {counted(commentCount, "comment")} by reviewers with write access, on{" "}
        {counted(pulls, "merged pull request")}. {leftOutOf(study)}
      </p>
      {(status === "ESTIMATED" || status === "UNFINISHED") && commentCount > 1 && (
        <div className="row wrap">
          <p className="grow">
            Reading them takes about {short(estimatedTokens)} tokens
            {estimatedCost !== null && ` (${dollars(estimatedCost)})`} of this project's budget.
          </p>
          {viewerCanAdminister && (
            <Button look="primary" pending={start.pending} onClick={() => start.run({ key, study: id })}>
              {status === "ESTIMATED" ? "Start" : "Start again"}
            </Button>
          )}
        </div>
      )}
      <Problem refusal={start.refusal} />
      {summary && <Markdown text={summary} />}
      {lessons.map(({ text, proposal, comments }) => (
        <section key={text} className="stack history-lesson" aria-label={text}>
          <h3>{text}</h3>
          <ul aria-label="The comments behind it">
            {comments.map(({ reference, pull, author, url, path, body }) => (
              <li key={reference}>
                <a className="link" href={url ?? undefined} target="_blank" rel="noreferrer">
                  {author} on #{pull}
                </a>
                {path && <span className="faint mono"> {path}</span>}
                <p className="muted">{body}</p>
              </li>
            ))}
          </ul>
          {proposal && <ProposalCard id={proposal.id} besideEvidence />}
        </section>
      ))}
    </article>
  );
}

function leftOutOf({ leftOut: { outsiders, bots, ownWork, noRoom } }: Study): string {
  const causes = [
    outsiders > 0 && `${outsiders} by people without it`,
    bots > 0 && `${bots} by bots`,
    ownWork > 0 && `${ownWork} by authors on their own work`,
    noRoom > 0 && "older ones, for which the Coach has no room",
  ].filter(Boolean);
  return causes.length > 0 ? `Left out: ${causes.join("; ")}.` : "";
}
