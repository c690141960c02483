import type { ReactNode } from "react";
import { graphql } from "../api/graphql.ts";
import { useRead } from "../api/use-read.ts";
import { TaskLink } from "../tasks/task-link.tsx";
import { costOf, short } from "../ui/numbers.ts";
import { Property } from "./property.tsx";

// Apart from the task's own query, so that the page does not wait for these.
const Blocked = graphql(`query Blocks($task: ID!) { task(id: $task) { id blocks { id key title status } } }`);
const Spent = graphql(`query TaskCost($task: ID!) { task(id: $task) { id cost tokens unpricedTokens } }`);

export function Blocks({ task }: { task: { id: string } }): ReactNode {
  const blocks = useRead(Blocked, { task: task.id }, { on: ["blockers"] }).data?.task.blocks;
  if (!blocks?.length) return null;
  return (
    <Property label="Blocks">
      {blocks.map((blocked) => (
        <span key={blocked.id} className="property-value related">
          <TaskLink task={blocked} />
        </span>
      ))}
    </Property>
  );
}

export function Cost({ task }: { task: { id: string; subtaskCount: number } }): ReactNode {
  const used = useRead(Spent, { task: task.id }, { on: ["runs"] }).data?.task;
  if (!used || (used.tokens === 0 && !used.cost)) return null;
  return (
    <Property label="Cost">
      <span className="property-value" title={task.subtaskCount > 0 ? "With its sub-tasks" : undefined}>
        {costOf(used)}
        <span className="truncate faint">{short(used.tokens)} tokens</span>
      </span>
    </Property>
  );
}
