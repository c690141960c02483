import { useState } from "react";
import type { Refusal } from "../api/refusal.ts";
import { useProject } from "../shell/project.ts";
import { useMoveTask } from "../tasks/cancel-task.tsx";
import { type Status, statusNames } from "../tasks/status.tsx";
import type { TaskRow } from "../tasks/task-row.ts";
import { updateTask } from "../tasks/update-task.ts";
import { useListing } from "./filter-address.ts";

export interface Place {
  side: "above" | "below";
  of: TaskRow;
}

export interface Moves {
  /** Undefined for someone who may not move tasks. */
  move?(task: TaskRow, status: Status | undefined, place?: Place): Promise<void>;
  /** Whether a move can name a place: the tasks are in the order by hand. */
  places: boolean;
  /** The latest move, with its outcome and the version that it left, once those are known. */
  last?: { id: string; version?: number; refusal?: Refusal; announcement?: string };
}

export function useMoves(): Moves {
  const [last, setLast] = useState<Moves["last"]>();
  const moveTask = useMoveTask();
  const places = useListing().order === "MANUAL";
  const move: Moves["move"] = async (task, status, wanted) => {
    // Cancelling may ask a question first, and so takes no place.
    const place =
      places && wanted?.of.id !== task.id && (status !== "CANCELLED" || status === task.status) && wanted;
    if (!status || (status === task.status && !place)) return;
    setLast({ id: task.id });
    const outcome = await (place ? placeTask(task, status, place) : moveTask(task, status));
    const refusal = outcome?.refusal;
    const moved = outcome && !refusal;
    const where = [
      status !== task.status && `to ${statusNames[status]}`,
      place && `${place.side} ${place.of.key}`,
    ];
    setLast({
      id: task.id,
      version: task.version + Number(Boolean(moved) && status !== task.status),
      refusal,
      announcement: moved ? `${task.key} moved ${where.filter(Boolean).join(", ")}.` : "",
    });
  };
  return { move: useProject().viewerCanEditTasks ? move : undefined, places, last };
}

function placeTask(task: TaskRow, status: Status, { side, of }: Place): ReturnType<typeof updateTask> {
  const changes = {
    [side === "above" ? "placeAbove" : "placeBelow"]: of.id,
    ...(status !== task.status && { status }),
  };
  // The server's ranks are whole numbers, so this one lies right beside the other.
  return updateTask(task, changes, { rank: of.rank + (side === "above" ? 0.5 : -0.5) });
}
