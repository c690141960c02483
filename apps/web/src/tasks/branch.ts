import { graphql, type ResultOf } from "../api/graphql.ts";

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
