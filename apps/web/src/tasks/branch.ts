import { graphql, type ResultOf } from "../api/graphql.ts";
import type { TaskRow } from "./task-row.ts";

export const Branch = graphql(`
  fragment Branch on Branch {
    name base head viewedHead unmergedCommits unpushed deleted problem strayWork canMerge
    approvedBy { __typename id name }
    pullRequest { state number url }
    checkState checksProblem changesRequestedBy
    checks { name state url summary isCommand }
    checksOverriddenBy { __typename id name }
  }
`);

export type Branch = ResultOf<typeof Branch>;

/** The commit to merge: the one that was looked at. If the branch has moved since, the server refuses. */
export function headToMerge({ viewedHead, head }: Branch): string {
  return viewedHead ?? head;
}

type Worked = Pick<TaskRow, "status" | "waitingOn" | "runState">;

/** Its assignee is running or about to, so the branch may yet change. */
export function isAtWork({ runState }: Worked): boolean {
  return runState.badge !== "IDLE";
}

export function isUpForReview(task: Worked): boolean {
  return (
    (task.status === "IN_REVIEW" || task.waitingOn === "MERGE") &&
    task.waitingOn !== "CHECKS" &&
    !isAtWork(task)
  );
}
