import type { ReactNode } from "react";
import { useProject } from "../shell/project.ts";
import { type Status, statuses } from "../tasks/status.tsx";
import { TaskLine } from "../tasks/task-line.tsx";
import { useStandingRefusal } from "../tasks/use-standing-refusal.ts";
import { counted } from "../ui/numbers.ts";
import { Problem } from "../ui/problem.tsx";
import { Waiting } from "../ui/states.tsx";
import { useListing } from "./filter-address.ts";
import { SelectAll } from "./select-all.tsx";
import { SelectionBar } from "./selection-bar.tsx";
import { inOrder, useTaskPages } from "./task-list-query.ts";
import { NoTasks, TasksFrame } from "./tasks-frame.tsx";
import { useCursor } from "./use-cursor.ts";
import { useDrag } from "./use-drag.ts";
import { useMoves } from "./use-moves.ts";
import { useSelection } from "./use-selection.ts";
import { VirtualTasks } from "./virtual-tasks.tsx";

const ROW_HEIGHT = 39;

/** One key press too many must not cancel a task. */
const steps: Status[] = statuses.filter((status) => status !== "CANCELLED");

export function ListPage(): ReactNode {
  return (
    <TasksFrame view="List">
      <List key={JSON.stringify(useListing().address)} />
    </TasksFrame>
  );
}

function List(): ReactNode {
  const { filter, order } = useListing();
  const pages = useTaskPages(filter, order);
  const listed = new URLSearchParams({
    filter: JSON.stringify({ projects: [useProject().key], ...filter }),
    orderBy: order,
  });
  const tasks = inOrder(pages.nodes, order);
  const moves = useMoves();
  const { move, last } = moves;
  const drag = useDrag({ ...moves, move: moves.places ? move : undefined });
  const [cursor, setCursor] = useCursor(
    [tasks],
    (task, step) => move?.(task, steps[statuses.indexOf(task.status) + step]),
    (task, place) => move?.(task, task.status, place),
  );
  const selection = useSelection([{ tasks, pages }], cursor);
  const refusal = useStandingRefusal(
    last?.refusal,
    tasks.find(({ id }) => id === last?.id),
  );

  if (!pages.data) return <Waiting refusal={pages.refusal} />;
  if (tasks.length === 0) return <NoTasks />;
  return (
    <section className="task-list" aria-label="Tasks" {...drag.target(tasks)}>
      <VirtualTasks
        name="list"
        rowHeight={ROW_HEIGHT}
        landing={drag.now?.place}
        {...{ tasks, pages, cursor, selection }}
      >
        {(task) => (
          <>
            <TaskLine
              task={task}
              tabIndex={task.id === cursor || task === tasks[0] ? 0 : -1}
              onFocus={() => setCursor(task.id)}
              {...drag.source(task)}
            />
            {last?.id === task.id && <Problem refusal={refusal} />}
          </>
        )}
      </VirtualTasks>
      {selection?.tasks[0] && <SelectionBar selection={selection} />}
      <footer className="row faint">
        <SelectAll selection={selection} group={0} label="Select all" />
        <span className="grow">{counted(pages.data.tasks.totalCount, "task")}</span>
        <span aria-live="polite">{last?.announcement}</span>
        <a className="link" href={`/tasks.csv?${listed}`} download>
          Export CSV
        </a>
      </footer>
    </section>
  );
}
