import Link from "next/link";
import type { ReactNode } from "react";
import { graphql, type ResultOf } from "../api/graphql.ts";
import { paths } from "../shell/paths.ts";
import { Avatar } from "../ui/avatar.tsx";
import { duration, short } from "../ui/numbers.ts";
import { Time } from "../ui/time.tsx";
import { RunStatusChip, reasonsOf } from "./run-status.tsx";

export const RunRow = graphql(`
  fragment RunRow on Run {
    id kind status reasons createdAt startedAt endedAt inputTokens outputTokens cost error queueReasonText
    agent { __typename id handle name }
    project { id key }
    task { id key title }
  }
`);

export type RunRow = ResultOf<typeof RunRow>;

/** In whole cents, so that a column lines up. A run that used tokens without a price was not free. */
function costOfRun(run: Pick<RunRow, "cost" | "inputTokens" | "outputTokens">): string {
  if (run.cost !== null) return run.cost > 0 && run.cost < 0.005 ? "< $0.01" : `$${run.cost.toFixed(2)}`;
  return run.inputTokens + run.outputTokens > 0 ? "Unknown" : "";
}

interface RunListProps {
  runs: readonly RunRow[];
  /** Without tokens and duration, for a narrow place. */
  brief?: boolean;
  /** A last row. */
  children?: ReactNode;
}

/** Rows for a `<Card flush>`. */
export function RunList({ runs, brief, children }: RunListProps): ReactNode {
  return (
    <div className="rows">
      {runs.map((run) => {
        const tokens = run.inputTokens + run.outputTokens;
        const reasons = reasonsOf(run);
        return (
          <Link key={run.id} className="run-row" href={paths.run(run.project.key, run.id)} prefetch={false}>
            <Avatar of={run.agent} />
            <span className="grow">
              <span className="row">
                <span className="task-key">{run.task?.key ?? run.project.key}</span>
                <span className="truncate task-title" dir="auto">
                  {run.task?.title ?? (run.kind === "HISTORY" ? "Past reviews" : "Retrospective")}
                </span>
              </span>
              <span className="faint truncate run-about">
                {run.agent.name} · <Time at={run.startedAt ?? run.createdAt} /> ·{" "}
                {run.error ?? run.queueReasonText ?? reasons}
              </span>
            </span>
            {!brief && (
              <>
                <span className="run-figure faint wide-only">
                  {run.startedAt && run.endedAt && duration(run.startedAt, run.endedAt)}
                </span>
                <span className="run-figure faint wide-only">{tokens > 0 && `${short(tokens)} tokens`}</span>
              </>
            )}
            <span className="run-outcome">
              <span className="run-cost">{costOfRun(run)}</span>
              <span className="run-status">
                <RunStatusChip status={run.status} />
              </span>
            </span>
          </Link>
        );
      })}
      {children}
    </div>
  );
}
