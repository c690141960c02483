import { Ban, Check, CircleAlert, Clock, LoaderCircle, type LucideIcon, Minus } from "lucide-react";
import type { ReactNode } from "react";
import type { Enum } from "../api/graphql.ts";

type RunStatus = Enum<"RunStatus">;

const looks: Record<RunStatus, { name: string; icon: LucideIcon; tone: string }> = {
  QUEUED: { name: "Queued", icon: Clock, tone: "" },
  RUNNING: { name: "Running", icon: LoaderCircle, tone: "good" },
  SUCCEEDED: { name: "Succeeded", icon: Check, tone: "" },
  NOTHING_TO_DO: { name: "Nothing to do", icon: Minus, tone: "" },
  FAILED: { name: "Failed", icon: CircleAlert, tone: "bad" },
  CANCELLED: { name: "Cancelled", icon: Ban, tone: "" },
};

const wakeNames: Record<Enum<"WakeReason">, string> = {
  ASSIGNED: "Assigned",
  UNBLOCKED: "Unblocked",
  READY_FOR_REVIEW: "Ready for review",
  SENT_BACK: "Sent back",
  MENTION: "Mentioned",
  REPLY: "Reply",
  COMMENT: "Comment",
  CHECKS_FAILED: "Checks failed",
  SUBTASKS_CLOSED: "Sub-tasks closed",
  HAND_BACK: "Hand-back",
  HEARTBEAT: "Heartbeat",
  RUN_NOW: "Run now",
  WAKE_LATER: "Asked to be woken",
  REVIEW: "Review",
  RETROSPECTIVE: "Retrospective",
  HISTORY: "Past reviews",
};

export function reasonsOf({ reasons }: { reasons: readonly Enum<"WakeReason">[] }): string {
  return reasons.map((reason) => wakeNames[reason]).join(", ");
}

export function isLive({ status }: { status: RunStatus }): boolean {
  return status === "QUEUED" || status === "RUNNING";
}

export function RunStatusChip({ status, iconOnly }: { status: RunStatus; iconOnly?: boolean }): ReactNode {
  const { name, icon: Icon, tone } = looks[status];
  return (
    <span className={iconOnly ? `run-icon ${tone || "faint"}` : `chip ${tone}`} title={name}>
      <Icon className={status === "RUNNING" ? "spin" : undefined} />
      <span className={iconOnly ? "sr-only" : undefined}>{name}</span>
    </span>
  );
}
