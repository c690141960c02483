import {
  AlarmClock,
  Ban,
  CircleHelp,
  CirclePause,
  Clock,
  Coins,
  GitMerge,
  Laptop,
  ListChecks,
  ListTree,
  type LucideIcon,
  Repeat,
  Undo2,
  Unplug,
} from "lucide-react";
import type { ReactNode } from "react";
import type { Enum } from "../api/graphql.ts";
import { cadenceName } from "./cadence.ts";
import { DueChip } from "./due-date.tsx";
import { LabelChips } from "./labels.tsx";
import type { TaskRow } from "./task-row.ts";

/** The other reasons show already, as the status, the sub-tasks' progress or the cadence. */
const waits: Partial<Record<Enum<"WaitingOn">, { text: string; icon: LucideIcon; tone?: string }>> = {
  HOLD: { text: "On hold", icon: CirclePause, tone: "warn" },
  QUESTION: { text: "Question", icon: CircleHelp, tone: "warn" },
  NOTHING_TO_DO: { text: "Nothing to do", icon: CirclePause },
  HAND_BACK: { text: "Handed back", icon: Undo2 },
  BUDGET: { text: "Budget spent", icon: Coins, tone: "warn" },
  TIME: { text: "Wakes later", icon: AlarmClock },
  BLOCKER: { text: "Blocked", icon: Ban },
  CHECKS: { text: "Checks", icon: ListChecks },
  MERGE: { text: "To merge", icon: GitMerge, tone: "warn" },
  CONSENT: { text: "To approve", icon: Laptop, tone: "warn" },
  CONNECTION: { text: "Not connected", icon: Unplug },
};

export function RunBadge({ badge }: { badge: Enum<"Badge"> }): ReactNode {
  if (badge === "IDLE") return <span className="chip">Idle</span>;
  return badge === "RUNNING" ? (
    <span className="chip good">
      <span className="dot pulse" />
      Running
    </span>
  ) : (
    <span className="chip">
      <Clock />
      Queued
    </span>
  );
}

/** What is worth knowing of a task at a glance. Nothing, for a plain idle one. */
export function TaskBadges({ task, labels = 3 }: { task: TaskRow; labels?: number }): ReactNode {
  const wait = task.waitingOn && waits[task.waitingOn];
  const closed = task.subtaskCount - task.openSubtaskCount;
  return (
    <span className="task-badges">
      {task.runState.badge !== "IDLE" && task.waitingOn !== "BUDGET" && (
        <RunBadge badge={task.runState.badge} />
      )}
      {task.runState.runningAgents
        .filter(({ id }) => id !== task.assignee.id || task.runState.badge !== "RUNNING")
        .map(({ id, name }) => (
          <span key={id} className="chip good">
            <span className="dot pulse" />
            <span className="truncate">{name} is running</span>
          </span>
        ))}
      {wait && (
        <span className={`chip ${wait.tone ?? ""}`}>
          <wait.icon />
          {wait.text}
        </span>
      )}
      {task.cadence && (
        <span className="chip">
          <Repeat />
          {cadenceName(task.cadence)}
        </span>
      )}
      {task.kind === "ROUND" && <span className="chip">Round</span>}
      {task.kind === "CORRECTION" && <span className="chip">Correction</span>}
      {task.subtaskCount > 0 && !task.cadence && (
        <span className="chip" title={`${closed} of ${task.subtaskCount} sub-tasks closed`}>
          <ListTree />
          {closed}/{task.subtaskCount}
        </span>
      )}
      <DueChip task={task} />
      <LabelChips labels={task.labels} most={labels} />
    </span>
  );
}
