import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { graphql } from "../api/graphql.ts";
import { usePages } from "../api/use-pages.ts";
import { isClosed, statuses } from "../tasks/status.tsx";
import { TaskLine } from "../tasks/task-line.tsx";
import { TaskRow } from "../tasks/task-row.ts";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { Problem } from "../ui/problem.tsx";
import { addSubtask } from "./task-actions.tsx";
import type { Task } from "./task-query.ts";

/** Up to this many are one page, in the order in which they were filed. */
const FEW = 12;

const SubtaskList = graphql(
  `query Subtasks($task: ID!, $status: [TaskStatus!], $kind: TaskKind, $newestFirst: Boolean, $first: Int, $after: String) {
    task(id: $task) {
      id
      subtasks(status: $status, kind: $kind, newestFirst: $newestFirst, first: $first, after: $after) {
        totalCount pageInfo { hasNextPage endCursor } nodes { ...TaskRow }
      }
    }
  }`,
  [TaskRow],
);

export function Subtasks({ task }: { task: Task }): ReactNode {
  if (task.subtaskCount === 0) return null;
  if (task.kind !== "STANDING") return <SubtaskCard task={task} />;
  return (
    <>
      <SubtaskCard task={task} kind="ROUND" />
      <SubtaskCard task={task} kind="WORK" />
    </>
  );
}

/** Of many, the open ones come first, and then the latest of those that are closed. */
function SubtaskCard({ task, kind }: { task: Task; kind?: "ROUND" | "WORK" }): ReactNode {
  const many = task.subtaskCount > FEW;
  const shared = { task: task.id, kind };
  const first = usePages(
    SubtaskList,
    { ...shared, status: many ? statuses.filter((status) => !isClosed(status)) : undefined },
    (data) => data.task.subtasks,
    { on: ["tasks"], keep: true },
  );
  const closed = usePages(
    SubtaskList,
    { ...shared, status: statuses.filter(isClosed), newestFirst: true, first: FEW },
    (data) => data.task.subtasks,
    { on: ["tasks"], pause: !many },
  );
  const nodes = [...new Map([...first.nodes, ...closed.nodes].map((each) => [each.id, each])).values()];
  const closedCount =
    closed.data?.task.subtasks.totalCount ?? nodes.filter(({ status }) => isClosed(status)).length;
  const count = (first.data?.task.subtasks.totalCount ?? 0) + (many ? closedCount : 0);
  const refusal = first.refusal ?? closed.refusal;
  if (kind && count === 0 && !refusal) return null;
  const [done, all] = kind
    ? [closedCount, count]
    : [task.subtaskCount - task.openSubtaskCount, task.subtaskCount];
  const unfinished = [first, closed].find(({ hasMore }) => hasMore);

  return (
    <Card
      title={kind === "ROUND" ? "Rounds" : "Sub-tasks"}
      note={`${done} of ${all} closed`}
      flush
      actions={
        task.viewerCanEdit &&
        kind !== "ROUND" && (
          <Button small look="quiet" icon={Plus} aria-label="Add sub-task" onClick={() => addSubtask(task)}>
            Add
          </Button>
        )
      }
    >
      <div className="rows">
        {(first.hasMore ? first.nodes : nodes).map((subtask) => (
          <TaskLine key={subtask.id} task={subtask} />
        ))}
        {refusal && (
          <div>
            <Problem refusal={refusal} />
          </div>
        )}
        {unfinished && (
          <div>
            <Button small look="quiet" onClick={unfinished.more}>
              Show more
            </Button>
          </div>
        )}
      </div>
    </Card>
  );
}
