import { type DragEvent, useState } from "react";
import type { Status } from "../tasks/status.tsx";
import type { TaskRow } from "../tasks/task-row.ts";
import type { Moves, Place } from "./use-moves.ts";

interface Dragged {
  task: TaskRow;
  status?: Status;
  place?: Place;
}

export interface Drag {
  /** The task, and where it would land. */
  now: Dragged | undefined;
  /** Props for a task's link. */
  source(task: TaskRow): { draggable: boolean; onDragStart(): void; onDragEnd(): void };
  /** Props for what holds these tasks. Without a status, a task that lands there keeps its own. */
  target(
    tasks: readonly TaskRow[],
    status?: Status,
  ): { onDragOver(event: DragEvent): void; onDrop(event: DragEvent): void };
}

export function useDrag({ move, places }: Moves): Drag {
  const [now, setNow] = useState<Dragged>();
  return {
    now,
    source: (task) => ({
      draggable: Boolean(move),
      onDragStart: () => setNow({ task }),
      onDragEnd: () => setNow(undefined),
    }),
    target: (tasks, status) => ({
      onDragOver(event) {
        if (!now) return;
        event.preventDefault();
        const place = places ? placeAt(event, tasks) : undefined;
        if (now.status !== status || now.place?.of !== place?.of || now.place?.side !== place?.side)
          setNow({ ...now, status, place });
      },
      onDrop(event) {
        event.preventDefault();
        if (now) void move?.(now.task, status ?? now.task.status, placeAt(event, tasks));
        setNow(undefined);
      },
    }),
  };
}

/** Above the first row whose middle is below the pointer, or else below the last. */
function placeAt({ currentTarget, clientY }: DragEvent, tasks: readonly TaskRow[]): Place | undefined {
  const rows = [...currentTarget.querySelectorAll<HTMLElement>("[data-task]")];
  const next = rows.find((row) => {
    const { top, height } = row.getBoundingClientRect();
    return clientY < top + height / 2;
  });
  const of = tasks.find(({ id }) => id === (next ?? rows.at(-1))?.dataset.task);
  return of && { side: next ? "above" : "below", of };
}
