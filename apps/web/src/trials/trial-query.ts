import { graphql, type ResultOf } from "../api/graphql.ts";
import { announce } from "../api/topics.ts";
import { useLive } from "../api/use-live.ts";

export const TrialRow = graphql(`
  fragment TrialRow on Trial {
    id kind title status verdict summary replayCount replaysLeft createdAt
    project { id key }
    startedBy { __typename id name }
    commit { oid }
    proposal { id }
    baseline { attempts passed undecided tokens meanTokens meanCost }
    candidate { attempts passed undecided tokens meanTokens meanCost }
  }
`);

export type TrialRow = ResultOf<typeof TrialRow>;

const Progress = graphql(
  `subscription TrialProgress($project: String!) { trialProgress(project: $project) { id status } }`,
);

/** Has the queries on "trials" read again whenever a replay of the project moves on. */
export function useTrialNews(project: string, pause = false): void {
  useLive(Progress, { project }, { pause, onData: () => announce("trials") });
}
