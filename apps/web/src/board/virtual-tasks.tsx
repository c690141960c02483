import { defaultRangeExtractor, useVirtualizer, type VirtualItem } from "@tanstack/react-virtual";
import { type ReactNode, useEffect, useLayoutEffect, useRef } from "react";
import type { TaskRow } from "../tasks/task-row.ts";
import { useKeptPlace } from "./kept-place.ts";
import type { Place } from "./use-moves.ts";
import type { Selection } from "./use-selection.ts";

/** The next page is asked for when this few rows are left. */
const LOOK_AHEAD = 15;

interface VirtualTasksProps {
  tasks: readonly TaskRow[];
  rowHeight: number;
  /** Tells it from the others on its page, so that each comes back to where it was. */
  name: string;
  selection: Selection | undefined;
  /** Where a dragged task would land. */
  landing: Place | undefined;
  pages: { hasMore: boolean; more(): void };
  /** The task that the keyboard is on. */
  cursor: string | undefined;
  children(task: TaskRow): ReactNode;
}

/** A scrolling list with only the rows in view in the document. The focus follows the cursor. */
export function VirtualTasks({
  tasks,
  rowHeight,
  cursor,
  name,
  selection,
  landing,
  pages: { hasMore, more },
  children,
}: VirtualTasksProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const at = cursor ? tasks.findIndex(({ id }) => id === cursor) : -1;
  const kept = useKeptPlace(name, { offset: 0, count: 0, sizes: [] as VirtualItem[] });
  const returning = useRef(kept.offset > 0);
  const virtualizer = useVirtualizer({
    count: tasks.length,
    getScrollElement: () => scroller.current,
    getItemKey: (index) => tasks[index]?.id ?? index,
    estimateSize: () => rowHeight,
    overscan: 4,
    initialMeasurementsCache: kept.sizes,
    // The cursor's row stays when it is scrolled away, or the focus would go with it.
    rangeExtractor: (range) =>
      [...new Set([...defaultRangeExtractor(range), ...(at < 0 ? [] : [at])])].sort((a, b) => a - b),
  });
  const rows = virtualizer.getVirtualItems();
  const nearEnd = (virtualizer.range?.endIndex ?? 0) >= tasks.length - LOOK_AHEAD;
  const cameBackTo = useRef(returning.current ? cursor : undefined);
  const hasCursor = at >= 0;

  useEffect(() => {
    if (nearEnd) more();
  }, [nearEnd, tasks.length, more]);
  // The pages that were open come from the cache, one after the other.
  useLayoutEffect(() => {
    if (!returning.current || !scroller.current) return;
    if (hasMore && tasks.length < kept.count) return more();
    returning.current = false;
    scroller.current.scrollTop = kept.offset;
  });
  useLayoutEffect(() => {
    // Someone else's move must not take the focus from a dialog or a filter.
    const free = document.activeElement?.matches("body, main, .sidebar a, .virtual-tasks a");
    const link =
      hasCursor && free && scroller.current?.querySelector<HTMLElement>(`[data-task="${cursor}"] a`);
    if (link) link.focus({ preventScroll: cursor === cameBackTo.current });
    if (cursor !== cameBackTo.current) cameBackTo.current = undefined;
  }, [cursor, hasCursor]);
  const keepPlace = (): void => {
    if (returning.current) return;
    kept.offset = scroller.current?.scrollTop ?? 0;
    kept.count = tasks.length;
    kept.sizes = virtualizer.takeSnapshot();
  };

  return (
    <div
      className="virtual-tasks"
      ref={scroller}
      onScroll={keepPlace}
      data-selecting={Boolean(selection?.tasks.length)}
    >
      <ul style={{ height: virtualizer.getTotalSize() }}>
        {rows.map(({ key, index, start }) => {
          const task = tasks[index] as TaskRow;
          return (
            <li
              key={key}
              data-index={index}
              data-task={key}
              data-selected={selection?.has(task)}
              data-landing={landing?.of.id === key ? landing.side : undefined}
              ref={virtualizer.measureElement}
              style={{ top: start }}
            >
              {children(task)}
              {selection && (
                <input
                  type="checkbox"
                  className="task-tick"
                  aria-label={`Select ${task.key}`}
                  // X selects the task that the keyboard is on.
                  tabIndex={-1}
                  checked={selection.has(task)}
                  onChange={(event) => {
                    selection.toggle(task, (event.nativeEvent as MouseEvent).shiftKey);
                    event.target.parentElement?.querySelector("a")?.focus();
                  }}
                />
              )}
            </li>
          );
        })}
      </ul>
    </div>
  );
}
