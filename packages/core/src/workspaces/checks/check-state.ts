import { type BranchChecks, isDue, type MergeRules, secondsAfter, type Task } from "../../kernel/index.ts";
import type { Check } from "../forge.ts";

export const OWN_CHECK = "Check command";
export const QUEUE_CHECK = "Merge queue";
/** How long a check that is expected may take to show on the forge at all. */
export const ARRIVAL_MINUTES = 5;

export function defaultMergeRules(id: string): MergeRules {
  return { id, checkCommand: null, checkMinutes: 60, mergeMethod: null };
}

export function reportedOf(row: Pick<BranchChecks, "reported">): Check[] {
  return row.reported as Check[];
}

export function isQueued(row: BranchChecks): boolean {
  return (row.queue as Check | null)?.state === "PENDING";
}

type CheckedTask = Pick<Task, "status" | "unmerged">;

/** The check command, once the head calls for it. Its last result stands for as long as the command does. */
export function ownCheckOf(row: BranchChecks, task: CheckedTask, { checkCommand }: MergeRules): Check | null {
  if (!checkCommand) return null;
  if (row.own && row.ownCommand === checkCommand) return row.own as Check;
  const wanted = task.unmerged && !row.overriddenById && (task.status === "IN_REVIEW" || row.mergeTried);
  return wanted ? { name: OWN_CHECK, state: "PENDING", url: null, summary: null } : null;
}

/** All of a head's checks: the forge's, the check command, and the merge queue. */
export function checksOf(
  row: BranchChecks,
  task: CheckedTask,
  rules: MergeRules,
): (Check & { own?: boolean })[] {
  const queue = task.unmerged ? (row.queue as Check | null) : null;
  const own = ownCheckOf(row, task, rules);
  return [...reportedOf(row), own && { ...own, own: true }, queue].filter((check) => check !== null);
}

/** Whether a check is expected that the forge does not show yet. */
export function awaitsArrival(row: BranchChecks): boolean {
  const names = reportedOf(row).map(({ name }) => name);
  return (row.expectsAny === true && names.length === 0) || row.awaited.some((name) => !names.includes(name));
}

/** Why the checks keep the head from review and merge, or null if they do not. */
export function holdsBack(row: BranchChecks, task: CheckedTask, rules: MergeRules): Task["checks"] {
  if (isQueued(row)) return "PENDING";
  if (row.overriddenById) return null;
  const states = checksOf(row, task, rules).map(({ state }) => state);
  if (states.includes("FAILED")) return "FAILED";
  const unknown = !row.asked && (row.onForge || (rules.checkCommand !== null && task.status === "IN_REVIEW"));
  return unknown || awaitsArrival(row) || states.includes("PENDING") ? "PENDING" : null;
}

export function hasWaited(row: BranchChecks, minutes: number, now: Date): boolean {
  return isDue(secondsAfter(row.since, minutes * 60), now, minutes * 60);
}

/** Up to five names of the checks in a state, for a sentence. */
export function namesOf(checks: Check[], state: Check["state"]): string {
  const names = checks.filter((check) => check.state === state).map(({ name }) => JSON.stringify(name));
  return names.slice(0, 5).join(", ") + (names.length > 5 ? ` and ${names.length - 5} more` : "");
}
