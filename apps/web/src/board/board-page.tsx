import { Plus } from "lucide-react";
import { type ReactNode, useCallback } from "react";
import { overlay } from "../shell/overlay.ts";
import { useProject } from "../shell/project.ts";
import { isClosed, StatusIcon, statusNames } from "../tasks/status.tsx";
import { useStandingRefusal } from "../tasks/use-standing-refusal.ts";
import { IconButton } from "../ui/button.tsx";
import { Waiting } from "../ui/states.tsx";
import { useListing } from "./filter-address.ts";
import { useKeptPlace } from "./kept-place.ts";
import { SelectAll } from "./select-all.tsx";
import { SelectionBar } from "./selection-bar.tsx";
import { TaskCard } from "./task-card.tsx";
import { NoTasks, TasksFrame } from "./tasks-frame.tsx";
import { useColumns } from "./use-columns.ts";
import { useCursor } from "./use-cursor.ts";
import { useDrag } from "./use-drag.ts";
import { useMoves } from "./use-moves.ts";
import { useSelection } from "./use-selection.ts";
import { VirtualTasks } from "./virtual-tasks.tsx";

const CARD_HEIGHT = 72;

export function BoardPage(): ReactNode {
  return (
    <TasksFrame view="Board">
      <Board key={JSON.stringify(useListing().address)} />
    </TasksFrame>
  );
}

function Board(): ReactNode {
  const project = useProject();
  const moves = useMoves();
  const { move, last } = moves;
  const columns = useColumns(last);
  const drag = useDrag(moves);
  const [cursor, setCursor] = useCursor(
    columns.map(({ tasks }) => tasks),
    (task, step) =>
      move?.(task, columns[columns.findIndex(({ status }) => status === task.status) + step]?.status),
    (task, place) => move?.(task, task.status, place),
  );
  const selection = useSelection(columns, cursor);
  const refusal = useStandingRefusal(
    last?.refusal,
    columns.flatMap(({ tasks }) => tasks).find(({ id }) => id === last?.id),
  );
  const kept = useKeptPlace("board", { left: 0 });
  const comeBack = useCallback((board: HTMLElement | null) => board?.scrollTo({ left: kept.left }), [kept]);

  const waiting = columns.find(({ pages }) => !pages.data);
  if (waiting) return <Waiting refusal={waiting.pages.refusal} />;
  if (columns.every(({ count }) => count === 0)) return <NoTasks />;
  return (
    <>
      <div
        className="board"
        ref={comeBack}
        onScroll={({ currentTarget }) => Object.assign(kept, { left: currentTarget.scrollLeft })}
      >
        {columns.map(({ status, tasks, count, pages }, index) => (
          <section
            key={status}
            className="board-column"
            aria-label={statusNames[status]}
            data-over={drag.now?.status === status && drag.now.task.status !== status}
            {...drag.target(tasks, status)}
          >
            <header>
              <StatusIcon status={status} />
              <h2 className="truncate">{statusNames[status]}</h2>
              <span className="faint grow">{count.toLocaleString("en")}</span>
              {count > 0 && (
                <SelectAll
                  selection={selection}
                  group={index}
                  label={`Select all in ${statusNames[status]}`}
                />
              )}
              {move && !isClosed(status) && (
                <IconButton
                  small
                  label={`Add to ${statusNames[status]}`}
                  icon={Plus}
                  onClick={() => overlay.set({ kind: "new-task", project: project.key, status })}
                />
              )}
            </header>
            <VirtualTasks
              name={status}
              rowHeight={CARD_HEIGHT}
              landing={drag.now?.place}
              {...{ tasks, pages, cursor, selection }}
            >
              {(task) => (
                <TaskCard
                  task={task}
                  refusal={last?.id === task.id ? refusal : undefined}
                  // Tab stops once in each column, and the arrows go on from there.
                  tabIndex={task.id === cursor || task === tasks[0] ? 0 : -1}
                  onFocus={() => setCursor(task.id)}
                  {...drag.source(task)}
                />
              )}
            </VirtualTasks>
          </section>
        ))}
        <p className="sr-only" aria-live="polite">
          {last?.announcement}
        </p>
      </div>
      {selection?.tasks[0] && <SelectionBar selection={selection} />}
    </>
  );
}
