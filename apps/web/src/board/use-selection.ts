import { useEffect, useRef, useState } from "react";
import { useProject } from "../shell/project.ts";
import type { TaskRow } from "../tasks/task-row.ts";
import { useHotkeys } from "../ui/use-hotkeys.ts";

/** As many as the server changes at once. */
export const MOST_SELECTED = 200;

/** A column, or the whole list. */
interface Group {
  tasks: readonly TaskRow[];
  pages: { hasMore: boolean; more(): void };
}

export interface Selection {
  /** Only those that are still listed, so that nothing out of sight is changed. */
  tasks: TaskRow[];
  has(task: TaskRow): boolean;
  /** With `stretch`, all from the one that was toggled before. */
  toggle(task: TaskRow, stretch?: boolean): void;
  hasGroup(index: number): boolean;
  toggleGroup(index: number): void;
  clear(): void;
}

/** Undefined for someone who may change no task. */
export function useSelection(groups: Group[], cursor: string | undefined): Selection | undefined {
  const allowed = useProject().viewerCanEditTasks;
  const [ids, setIds] = useState<ReadonlySet<string>>(new Set());
  /** The group whose pages are being loaded, to select all of it. */
  const [filling, setFilling] = useState<number>();
  const anchor = useRef<string>(undefined);
  const tasks = groups.flatMap((group) => group.tasks).filter(({ id }) => ids.has(id));
  const has = ({ id }: TaskRow): boolean => ids.has(id);
  const groupOf = (id: string | undefined): number =>
    groups.findIndex((group) => group.tasks.some((task) => task.id === id));
  const set = (some: readonly TaskRow[], on: boolean): void => {
    const next = on ? [...tasks, ...some] : tasks.filter((task) => !some.includes(task));
    setIds(new Set([...new Set(next.map(({ id }) => id))].slice(0, MOST_SELECTED)));
  };

  useEffect(() => {
    const group = groups[filling ?? -1];
    if (!group) return;
    if (group.pages.hasMore && group.tasks.length < MOST_SELECTED) return group.pages.more();
    set(group.tasks, true);
    setFilling(undefined);
  });

  const selection: Selection = {
    tasks,
    has,
    toggle(task, stretch) {
      const group = groups[groupOf(task.id)]?.tasks ?? [];
      const ends = [task.id, anchor.current].map((id) => group.findIndex((each) => each.id === id));
      set(
        stretch && !ends.includes(-1) ? group.slice(Math.min(...ends), Math.max(...ends) + 1) : [task],
        !has(task),
      );
      anchor.current = task.id;
    },
    hasGroup(index) {
      const some = groups[index]?.tasks.slice(0, MOST_SELECTED) ?? [];
      return filling === index || (some.length > 0 && some.every(has));
    },
    toggleGroup: (index) =>
      selection.hasGroup(index) ? set(groups[index]?.tasks ?? [], false) : setFilling(index),
    clear: () => setIds(new Set()),
  };
  const current = groups[groupOf(cursor)]?.tasks.find(({ id }) => id === cursor);
  useHotkeys({
    x: allowed && current && (() => selection.toggle(current)),
    "shift+x": allowed && (() => selection.toggleGroup(Math.max(0, groupOf(cursor)))),
  });
  return allowed ? selection : undefined;
}
