import { useState } from "react";
import type { Refusal } from "../api/refusal.ts";
import { useProject } from "../shell/project.ts";
import { useMoveTask } from "../tasks/cancel-task.tsx";
import { type Status, statusNames } from "../tasks/status.tsx";
import type { TaskRow } from "../tasks/task-row.ts";

export interface Moves {
  /** Undefined for someone who may not move tasks. */
  move?(task: TaskRow, status: Status | undefined): Promise<void>;
  /** The latest move, with its outcome once that is known. */
  last?: { id: string; refusal?: Refusal; announcement?: string };
}

export function useMoves(): Moves {
  const [last, setLast] = useState<Moves["last"]>();
  const moveTask = useMoveTask();
  const move: Moves["move"] = async (task, status) => {
    if (!status || status === task.status) return;
    setLast({ id: task.id });
    const outcome = await moveTask(task, status);
    if (!outcome) return;
    const { refusal } = outcome;
    setLast({
      id: task.id,
      refusal,
      announcement: refusal ? "" : `${task.key} moved to ${statusNames[status]}.`,
    });
  };
  return { move: useProject().viewerCanEditTasks ? move : undefined, last };
}
