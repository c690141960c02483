import { graphql, type ResultOf } from "../api/graphql.ts";
import { type Pages, usePages } from "../api/use-pages.ts";
import { useProject } from "../shell/project.ts";
import { priorityNames } from "../tasks/priority.tsx";
import { TaskRow } from "../tasks/task-row.ts";
import type { Filter, Order } from "./filter-address.ts";

const TaskList = graphql(
  `query TaskList($filter: TaskFilter, $orderBy: TaskOrder, $after: String) {
    tasks(filter: $filter, orderBy: $orderBy, after: $after) {
      totalCount
      pageInfo { hasNextPage endCursor }
      nodes { ...TaskRow }
    }
  }`,
  [TaskRow],
);

export type TaskPages = Pages<ResultOf<typeof TaskList>, TaskRow>;

export function useTaskPages(filter: Filter, orderBy: Order, pause = false): TaskPages {
  const variables = { filter: { projects: [useProject().key], ...filter }, orderBy };
  const byUpdate = orderBy === "UPDATED" || filter.updatedFrom || filter.updatedTo;
  const on = byUpdate ? (["tasks", "updates"] as const) : (["tasks"] as const);
  return usePages(TaskList, variables, (data) => data.tasks, { on, pause, keep: true });
}

const priorities = Object.keys(priorityNames);
const numberOf = ({ key }: TaskRow): number => Number(key.slice(key.lastIndexOf("-") + 1));
const places: Record<Order, (task: TaskRow) => number> = {
  NEWEST: () => 0,
  UPDATED: (task) => -Date.parse(task.updatedAt),
  PRIORITY: (task) => priorities.indexOf(task.priority),
  DUE: (task) => (task.dueOn ? Date.parse(task.dueOn) : Number.MAX_VALUE),
  MANUAL: (task) => -task.rank,
};

/** As the server orders them, so that a change shows in its place before any list has been read again. */
export function inOrder(tasks: readonly TaskRow[], order: Order): TaskRow[] {
  return tasks.toSorted((a, b) => places[order](a) - places[order](b) || numberOf(b) - numberOf(a));
}
