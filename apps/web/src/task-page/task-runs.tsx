import Link from "next/link";
import { type ReactNode, useState } from "react";
import { graphql } from "../api/graphql.ts";
import { usePages } from "../api/use-pages.ts";
import { RunList, RunRow } from "../runs/run-list.tsx";
import { RunStatusChip, reasonsOf } from "../runs/run-status.tsx";
import { paths } from "../shell/paths.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { ShowMore } from "../ui/show-more.tsx";
import { Waiting } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";
import type { Task } from "./task-query.ts";

const AllRuns = graphql(
  `query TaskRuns($task: ID!, $after: String) {
    task(id: $task) { id runs(after: $after) { pageInfo { hasNextPage endCursor } nodes { ...RunRow } } }
  }`,
  [RunRow],
);

export function TaskRuns({ task }: { task: Task }): ReactNode {
  const [showAll, setShowAll] = useState(false);
  const all = usePages(AllRuns, { task: task.id }, (data) => data.task.runs, {
    on: [`task:${task.id}`],
    pause: !showAll,
  });
  const { nodes, totalCount } = task.runs;
  if (totalCount === 0) return null;
  return (
    <section className="task-runs" aria-label="Runs">
      <h2>Runs</h2>
      {nodes.map((run) => (
        <Link key={run.id} className="row" href={paths.run(task.project.key, run.id)} prefetch={false}>
          <RunStatusChip status={run.status} iconOnly />
          <span className="grow truncate">
            {run.agent.name} <span className="faint">{reasonsOf(run)}</span>
          </span>
          <span className="faint">
            <Time at={run.createdAt} />
          </span>
        </Link>
      ))}
      {totalCount > nodes.length && (
        <Button small look="quiet" onClick={() => setShowAll(true)}>
          Show all {totalCount}
        </Button>
      )}
      {showAll && (
        <Dialog title={`Runs on ${task.key}`} size="wide" onClose={() => setShowAll(false)}>
          <div className="card clipped">
            {all.data ? <RunList runs={all.nodes} /> : <Waiting refusal={all.refusal} />}
          </div>
          {all.data && <ShowMore of={all} />}
        </Dialog>
      )}
    </section>
  );
}
