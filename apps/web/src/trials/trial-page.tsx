import { Coins, Square } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { graphql, type ResultOf } from "../api/graphql.ts";
import { useAction } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { ProposalCard } from "../inbox/proposal.tsx";
import { innerPath, shortOid } from "../memory/places.ts";
import { Page } from "../shell/page.tsx";
import { paths } from "../shell/paths.ts";
import { useProject } from "../shell/project.ts";
import { useParam } from "../shell/use-param.ts";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { HeaderProblem } from "../ui/header-problem.tsx";
import { LazyDiffs } from "../ui/lazy-diffs.ts";
import { counted, dollars, short } from "../ui/numbers.ts";
import { Waiting } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";
import { Comparison, Results } from "./results.tsx";
import { CaseResult, SideBySide } from "./side-by-side.tsx";
import { TrialRow, useTrialNews } from "./trial-query.ts";
import { Standing, TrialLink } from "./verdict.tsx";

const TrialQuery = graphql(
  `query Trial($id: ID!) {
    trial(id: $id) {
      ...TrialRow repeats waitingOn tokens cost estimatedTokens viewerCanStop baselineName candidateName
      search { id }
      steps { ...TrialRow }
      overall { ...Comparison } taught { ...Comparison } others { ...Comparison }
      cases { ...CaseResult }
    }
  }`,
  [TrialRow, Comparison, CaseResult],
);

const ChangesQuery = graphql(`
  query TrialChanges($id: ID!) { trial(id: $id) { id changes { path patch additions deletions binary } } }
`);

const Stop = graphql(`mutation StopTrial($trial: ID!) { stopTrial(trial: $trial) { id status } }`);

export type Trial = ResultOf<typeof TrialQuery>["trial"];

export function TrialPage(): ReactNode {
  const { key } = useProject();
  const id = useParam("trial");
  const { data, refusal } = useRead(
    TrialQuery,
    { id },
    { on: (read) => (read?.trial.verdict ? [] : ["trials", "inbox"]) },
  );
  const trial = data?.trial;
  const stop = useAction(Stop);
  useTrialNews(key, Boolean(trial?.verdict));
  const crumbs = [{ label: "Trials", href: paths.trials(key) }];
  if (trial?.search) crumbs.push({ label: "Search", href: paths.trial(key, trial.search.id) });
  return (
    <Page
      title={trial?.search ? "Step" : "Trial"}
      tabTitle={trial?.title}
      crumbs={crumbs}
      actions={
        trial?.viewerCanStop && (
          <>
            <Button small icon={Square} pending={stop.pending} onClick={() => stop.run({ trial: id })}>
              Stop
            </Button>
            <HeaderProblem action={stop} />
          </>
        )
      }
    >
      {!trial && <Waiting refusal={refusal} />}
      {trial && <Outcome trial={trial} />}
      {trial && (trial.steps.length > 0 ? <Search trial={trial} /> : <Replays trial={trial} />)}
    </Page>
  );
}

function Outcome({ trial }: { trial: Trial }): ReactNode {
  const { project, commit, replayCount, replaysLeft, overall } = trial;
  const settled = trial.steps.length === 0 && !trial.search && overall.verdict !== "UNCLEAR";
  return (
    <div className="stack trial-outcome">
      <h2 dir="auto">{trial.title}</h2>
      <p role="status">
        <Standing trial={trial} />{" "}
        {trial.summary ??
          (settled
            ? `It is already clearly ${overall.verdict.toLowerCase()}. Stop it now, and that is its verdict.`
            : "The replays run behind the project's real work.")}{" "}
        {commit && (
          <Link className="link" href={paths.commit(project.key, commit.oid)}>
            View commit {shortOid(commit.oid)}
          </Link>
        )}
      </p>
      {!trial.verdict && (
        <progress aria-label="Replays done" max={replayCount} value={replayCount - replaysLeft} />
      )}
      {trial.waitingOn && (
        <p className="notice warn">
          <Coins />
          {trial.waitingOn}
        </p>
      )}
      <p className="faint">
        Started {trial.startedBy ? `by ${trial.startedBy.name}` : "for a new rule"}{" "}
        <Time at={trial.createdAt} /> · {counted(trial.repeats, "repeat")} · {short(trial.tokens)} tokens used
        {trial.cost !== null && ` (${dollars(trial.cost)})`}
        {trial.estimatedTokens > 0 && `, ${short(trial.estimatedTokens)} estimated`}
      </p>
    </div>
  );
}

function Search({ trial }: { trial: Trial }): ReactNode {
  return (
    <>
      {trial.proposal && (
        <Card title="Proposal">
          <ProposalCard id={trial.proposal.id} withoutTrial />
        </Card>
      )}
      <Card flush title="Steps" note="Each is a trial of its own">
        <div className="rows">
          {trial.steps.map((step) => (
            <TrialLink key={step.id} trial={step} />
          ))}
        </div>
      </Card>
    </>
  );
}

function Replays({ trial }: { trial: Trial }): ReactNode {
  const changes = useRead(ChangesQuery, { id: trial.id }).data?.trial.changes ?? [];
  return (
    <>
      <Results trial={trial} />
      <SideBySide trial={trial} />
      {changes.length > 0 && (
        <Card title="What differs">
          <LazyDiffs files={changes.map((file) => ({ ...file, path: innerPath(file.path) }))} />
        </Card>
      )}
    </>
  );
}
