import { Telescope } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { type Enum, graphql, type ResultOf } from "../api/graphql.ts";
import { useAction } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { paths } from "../shell/paths.ts";
import { useProject } from "../shell/project.ts";
import { Button } from "../ui/button.tsx";
import { Markdown } from "../ui/markdown.tsx";
import { Problem } from "../ui/problem.tsx";
import { Empty, Waiting } from "../ui/states.tsx";
import { toast } from "../ui/toast.tsx";
import { Signal, SignalFigure } from "./signal-figure.tsx";

const STEP = 10;
/** The server's largest page. */
const MOST = 200;

const RetrospectivesQuery = graphql(
  `query Retrospectives($key: String!, $last: Int!) {
    project(key: $key) {
      id
      retrospectives(last: $last) {
        id from to status summary run { id } signals { ...Signal } findings { answered signal { id } comment { id body } }
      }
    }
  }`,
  [Signal],
);

const RunNow = graphql(`mutation RunRetrospective($key: String!) { runRetrospective(project: $key) { id } }`);

type Retrospective = ResultOf<typeof RetrospectivesQuery>["project"]["retrospectives"][number];

const statuses: Record<Enum<"RetrospectiveStatus">, string> = {
  QUIET: "Quiet",
  PENDING: "Waiting for the Coach",
  JUDGED: "Judged",
  UNJUDGED: "Not judged",
};

const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

export function Retrospectives(): ReactNode {
  const { key, viewerCanAdminister } = useProject();
  const [last, setLast] = useState(STEP);
  const { data, refusal } = useRead(
    RetrospectivesQuery,
    { key, last },
    { on: ["runs", "inbox"], keep: true },
  );
  const start = useAction(RunNow);
  if (!data) return <Waiting refusal={refusal} />;
  const { retrospectives } = data.project;
  const run = async (): Promise<void> => {
    const outcome = await start.run({ key });
    if (outcome.data?.runRetrospective === null)
      toast("Nobody has worked here lately, so there is nothing to count.");
  };
  const button = viewerCanAdminister && (
    <Button pending={start.pending} onClick={run}>
      Run one now
    </Button>
  );
  const purpose =
    "Dugout regularly looks for work that grows or goes in circles. The project's limits say how often.";
  return (
    <>
      {retrospectives.length === 0 ? (
        <Empty icon={Telescope} title="No retrospectives yet" action={button}>
          {purpose}
        </Empty>
      ) : (
        <div className="row">
          <p className="grow muted">{purpose}</p>
          {button}
        </div>
      )}
      <Problem refusal={start.refusal} />
      {retrospectives.map((each) => (
        <Entry key={each.id} retrospective={each} />
      ))}
      {retrospectives.length === last && last < MOST && (
        <Button onClick={() => setLast(last + STEP)}>Show more</Button>
      )}
    </>
  );
}

function Entry({ retrospective }: { retrospective: Retrospective }): ReactNode {
  const { key } = useProject();
  const { from, to, status, summary, run, signals, findings } = retrospective;
  const period = dates.formatRange(new Date(from), new Date(to));
  // Findings first, in their order of harm.
  const ordered = [
    ...new Set([...findings.map(({ signal }) => signal.id), ...signals.map(({ id }) => id)]),
  ].flatMap((id) => signals.filter((signal) => signal.id === id));
  return (
    <article className="card stack coach-entry" aria-label={`Retrospective of ${period}`}>
      <div className="row wrap">
        <h2 className="grow">{period}</h2>
        {run && (
          <Link className="link" prefetch={false} href={paths.run(key, run.id)}>
            View the run
          </Link>
        )}
        <span className={status === "UNJUDGED" ? "chip warn" : "chip"}>{statuses[status]}</span>
      </div>
      {summary && <Markdown text={summary} />}
      {status === "QUIET" && <p className="muted">Nothing stood out, and no model was called.</p>}
      {ordered.map((signal) => {
        const { comment, answered } = findings.find((finding) => finding.signal.id === signal.id) ?? {};
        return (
          <SignalFigure key={signal.id} signal={signal} found={Boolean(comment)}>
            {comment && (
              <>
                {/* The comment's first line asks the admins, and repeats the figure. */}
                <Markdown text={comment.body.replace(/^@admin .*\n\n/, "")} />
                <div className="row wrap">
                  <span className={answered ? "chip good" : "chip warn"}>
                    {answered ? "Answered" : "Waiting for an admin"}
                  </span>
                  <Link className="link" prefetch={false} href={paths.task(signal.task.key, comment.id)}>
                    {answered ? "View the thread" : "Reply on the thread"}
                  </Link>
                </div>
              </>
            )}
          </SignalFigure>
        );
      })}
    </article>
  );
}
