import Link from "next/link";
import type { ComponentProps, ReactNode } from "react";
import { paths } from "../shell/paths.ts";
import { Avatar } from "../ui/avatar.tsx";
import { Time } from "../ui/time.tsx";
import { PriorityIcon } from "./priority.tsx";
import { StatusIcon } from "./status.tsx";
import { TaskBadges } from "./task-badges.tsx";
import type { TaskRow } from "./task-row.ts";

/** A task as one row of a list. */
export function TaskLine({
  task,
  ...rest
}: { task: TaskRow } & Omit<ComponentProps<"a">, "href">): ReactNode {
  const worker = task.takenBy ?? task.assignee;
  return (
    <Link className="task-line" href={paths.task(task.key)} prefetch={false} {...rest}>
      <StatusIcon status={task.status} named />
      <span className="task-key">{task.key}</span>
      <span className="truncate task-title" dir="auto">
        {task.title}
      </span>
      {task.priority !== "NORMAL" && <PriorityIcon priority={task.priority} named />}
      <span className="grow" />
      <TaskBadges task={task} labels={2} />
      <span className="row muted" title={worker.name}>
        <Avatar of={worker} />
        <span className="task-assignee truncate wide-only">{worker.name}</span>
      </span>
      <span className="task-time faint wide-only">
        <Time at={task.updatedAt} />
      </span>
    </Link>
  );
}
