import {
  AtSign,
  CalendarClock,
  CircleCheck,
  CircleHelp,
  CirclePause,
  Coins,
  Eye,
  FileDiff,
  GraduationCap,
  Hand,
  Laptop,
  ListChecks,
  type LucideIcon,
  TriangleAlert,
  Undo2,
  Unplug,
} from "lucide-react";
import type { Enum } from "../api/graphql.ts";

/** `answer` names the comment box of the kinds that wait for words. */
export const inboxKinds: Record<
  Enum<"InboxKind">,
  { name: string; icon: LucideIcon; tone?: string; answer?: string }
> = {
  QUESTION: { name: "Question", icon: CircleHelp, tone: "warn", answer: "Answer" },
  FINDING: { name: "Finding", icon: GraduationCap, tone: "warn", answer: "Answer" },
  HOLD: { name: "On hold", icon: CirclePause, tone: "warn" },
  NOTHING_TO_DO: { name: "Nothing to do", icon: CirclePause, tone: "warn", answer: "Comment" },
  DUE: { name: "Due", icon: CalendarClock, tone: "warn" },
  TAKEN: { name: "Your task", icon: Hand },
  HAND_BACK: { name: "Hand-back", icon: Undo2, tone: "warn" },
  BUDGET: { name: "Budget spent", icon: Coins, tone: "warn" },
  BUDGET_WARNING: { name: "Budget low", icon: Coins },
  CONNECTION: { name: "Agent away", icon: Unplug, tone: "warn" },
  APPROVAL: { name: "Proposal", icon: FileDiff, tone: "warn" },
  CONSENT: { name: "Run it?", icon: Laptop, tone: "warn" },
  REVIEW: { name: "Review", icon: Eye, tone: "warn", answer: "Comment" },
  CHECKS: { name: "Checks", icon: ListChecks, tone: "warn", answer: "Comment" },
  PROBLEM: { name: "Problem", icon: TriangleAlert, tone: "bad" },
  OVERDUE: { name: "Overdue", icon: CalendarClock },
  LESSON: { name: "Lessons", icon: GraduationCap, tone: "good" },
  MENTION: { name: "Mention", icon: AtSign },
  DONE: { name: "Done", icon: CircleCheck, tone: "good" },
};

const onlyInforming: Enum<"InboxKind">[] = ["DONE", "LESSON", "TAKEN", "BUDGET_WARNING"];

export const kindsThatAsk = (Object.keys(inboxKinds) as Enum<"InboxKind">[]).filter(
  (kind) => !onlyInforming.includes(kind),
);
