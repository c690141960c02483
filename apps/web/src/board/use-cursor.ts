import { useState } from "react";
import type { TaskRow } from "../tasks/task-row.ts";
import { useHotkeys } from "../ui/use-hotkeys.ts";
import { useKeptPlace } from "./kept-place.ts";
import type { Place } from "./use-moves.ts";

/** Which task the keyboard is on, among columns of them. Shift with an arrow asks for a move. */
export function useCursor(
  columns: (readonly TaskRow[])[],
  onShift: (task: TaskRow, step: 1 | -1) => unknown,
  onPlace: (task: TaskRow, place: Place) => unknown,
): [cursor: string | undefined, setCursor: (id: string) => void] {
  const kept = useKeptPlace<{ cursor?: string }>("cursor", {});
  const [cursor, setCursor] = useState(kept.cursor);
  kept.cursor = cursor;
  const filled = columns.filter((tasks) => tasks.length > 0);
  const column = filled.findIndex((tasks) => tasks.some(({ id }) => id === cursor));
  const row = filled[column]?.findIndex(({ id }) => id === cursor) ?? -1;

  const go = (across: number, down: number) => () => {
    const tasks = filled[column < 0 ? 0 : column + across];
    const next = tasks?.[column < 0 ? 0 : Math.min(row + down, tasks.length - 1)];
    if (!next) return;
    (document.activeElement as HTMLElement | null)?.blur();
    setCursor(next.id);
    document.querySelector<HTMLElement>(`[data-task="${next.id}"] a`)?.focus();
  };
  const onFocused = (act: (task: TaskRow) => unknown) => () => {
    const task = filled[column]?.[row];
    if (task && document.activeElement?.closest(`[data-task="${task.id}"]`)) act(task);
  };
  const shift = (step: 1 | -1): (() => void) => onFocused((task) => onShift(task, step));
  const place = (side: Place["side"]): (() => void) =>
    onFocused((task) => {
      const of = filled[column]?.[row + (side === "above" ? -1 : 1)];
      if (of) onPlace(task, { side, of });
    });
  useHotkeys({
    j: go(0, 1),
    k: go(0, -1),
    arrowdown: go(0, 1),
    arrowup: go(0, -1),
    arrowleft: go(-1, 0),
    arrowright: go(1, 0),
    "shift+arrowleft": shift(-1),
    "shift+arrowright": shift(1),
    "shift+arrowup": place("above"),
    "shift+arrowdown": place("below"),
  });
  return [cursor, setCursor];
}
