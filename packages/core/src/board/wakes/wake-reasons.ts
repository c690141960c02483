import type { RunKind } from "../../kernel/index.ts";

interface Meaning {
  /** The kind of run that serves it. */
  run: RunKind;
  /** Whether the wake is the agent's own, or goes with the task to its next assignee. */
  for: "agent" | "assignee";
  /** It only says "get on with it". It lapses while the task cannot start, and comes again when it can. */
  toStart: boolean;
  /** Nothing has happened. A run for such wakes alone counts as idle unless it makes progress. */
  idle: boolean;
  /** Its comment addresses nobody, so it is marked as waking whoever has the task. */
  unaddressed: boolean;
  /** A person who causes it means an agent to get to work, which is their say for their own runner. */
  summons: boolean;
}

const work: Meaning = {
  run: "WORK",
  for: "assignee",
  toStart: false,
  idle: false,
  unaddressed: false,
  summons: false,
};

/** Everything that depends on why an agent was woken. */
const meanings = {
  ASSIGNED: { ...work, toStart: true, summons: true },
  UNBLOCKED: { ...work, toStart: true },
  READY_FOR_REVIEW: { ...work, for: "agent", summons: true },
  SENT_BACK: { ...work, toStart: true, summons: true },
  MENTION: { ...work, for: "agent", summons: true },
  REPLY: { ...work, for: "agent", summons: true },
  COMMENT: { ...work, unaddressed: true },
  SUBTASKS_CLOSED: work,
  HAND_BACK: work,
  CHECKS_FAILED: { ...work, unaddressed: true },
  HEARTBEAT: { ...work, toStart: true, idle: true },
  RUN_NOW: { ...work, summons: true },
  WAKE_LATER: { ...work, toStart: true },
  REVIEW: { ...work, run: "REVIEW", for: "agent", summons: true },
  RETROSPECTIVE: { ...work, run: "RETROSPECTIVE", for: "agent" },
  HISTORY: { ...work, run: "HISTORY", for: "agent" },
} satisfies Record<string, Meaning>;

export type WakeReason = keyof typeof meanings;
export const wakeReasons = Object.keys(meanings) as WakeReason[];

/** Whether the wake reaches an agent on a task that a person has taken. */
export function addressesAgent(reason: string): boolean {
  return meaningOf(reason).for === "agent" || reason === "RUN_NOW";
}

/** Runs store their reasons as text. One that only a newer node knows is ordinary work. */
export function meaningOf(reason: string): Meaning {
  return meanings[reason as WakeReason] ?? work;
}
