import { graphql } from "../api/graphql.ts";
import { useRead } from "../api/use-read.ts";
import type { Status } from "../tasks/status.tsx";
import { TaskRow } from "../tasks/task-row.ts";
import { useListing } from "./filter-address.ts";
import { inOrder, type TaskPages, useTaskPages } from "./task-list-query.ts";
import type { Moves } from "./use-moves.ts";
import { useStrays } from "./use-strays.ts";

const MovedTask = graphql(`query MovedTask($id: ID!) { task(id: $id) { ...TaskRow } }`, [TaskRow]);

export interface Column {
  status: Status;
  tasks: TaskRow[];
  count: number;
  pages: TaskPages;
}

/**
 * Each column pages by itself, but a task is shown under the status that it has in the cache, so a move needs
 * no answer to show. The task that was moved last stays in view even where its new column has not loaded that far.
 */
export function useColumns(moved: Moves["last"]): Column[] {
  const { filter, order } = useListing();
  const useColumn = (status: Status): TaskPages =>
    useTaskPages({ ...filter, status: [status] }, order, !filter.status.includes(status));
  const pages: Record<Status, TaskPages> = {
    BACKLOG: useColumn("BACKLOG"),
    TODO: useColumn("TODO"),
    IN_PROGRESS: useColumn("IN_PROGRESS"),
    IN_REVIEW: useColumn("IN_REVIEW"),
    DONE: useColumn("DONE"),
    CANCELLED: useColumn("CANCELLED"),
  };
  // An answer that was on its way can overwrite a newer event in the cache, and no column may hold the task to mend that.
  const last = useRead(MovedTask, { id: moved?.id ?? "" }, { pause: !moved, on: [`task:${moved?.id}`] }).data
    ?.task;
  // After any other change, only the server knows whether it still passes the filters. A move itself changes two dates.
  const byDate = filter.updatedTo || filter.closedFrom || filter.closedTo;
  const kept =
    moved?.version === undefined || (last?.version === moved.version && !byDate) ? last : undefined;

  const loaded = [
    ...useStrays(pages),
    ...(kept ? [kept] : []),
    ...Object.values(pages).flatMap(({ nodes }) => nodes),
  ];
  const known = inOrder([...new Map(loaded.map((task) => [task.id, task])).values()], order);
  return filter.status.map((status) => {
    const tasks = known.filter((task) => task.status === status);
    const total = pages[status].hasMore ? pages[status].data?.tasks.totalCount : undefined;
    return { status, tasks, count: total ?? tasks.length, pages: pages[status] };
  });
}
