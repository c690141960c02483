import Link from "next/link";
import type { ComponentProps, ReactNode } from "react";
import type { Refusal } from "../api/refusal.ts";
import { paths } from "../shell/paths.ts";
import { PriorityIcon } from "../tasks/priority.tsx";
import { TaskBadges } from "../tasks/task-badges.tsx";
import type { TaskRow } from "../tasks/task-row.ts";
import { Avatar } from "../ui/avatar.tsx";
import { Problem } from "../ui/problem.tsx";

type TaskCardProps = { task: TaskRow; refusal: Refusal | undefined } & Omit<ComponentProps<"a">, "href">;

export function TaskCard({ task, refusal, ...rest }: TaskCardProps): ReactNode {
  const worker = task.takenBy ?? task.assignee;
  return (
    <Link className="task-card" href={paths.task(task.key)} prefetch={false} {...rest}>
      <span className="row">
        <span className="task-key">{task.key}</span>
        {task.priority !== "NORMAL" && <PriorityIcon priority={task.priority} named />}
        <span className="grow truncate faint task-card-assignee">{worker.name}</span>
        <Avatar of={worker} />
      </span>
      <span className="task-title" dir="auto">
        {task.title}
      </span>
      <TaskBadges task={task} />
      <Problem refusal={refusal} />
    </Link>
  );
}
