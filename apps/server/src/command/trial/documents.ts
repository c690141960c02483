import { graphql, type ResultOf } from "@dugout/client/graphql";

export const estimate = graphql(`
  query ($input: StartTrialInput!) { trialEstimate(input: $input) { title repeats replays tokens cost tokensLeft cases { id } } }`);

export const start = graphql("mutation ($input: StartTrialInput!) { startTrial(input: $input) { id } }");

export const stop = graphql("mutation ($id: ID!) { stopTrial(trial: $id) { id } }");

export const progress = graphql(`
  query ($id: ID!) {
    trial(id: $id) { status waitingOn replayCount replaysLeft baseline { attempts passed } candidate { attempts passed } }
  }`);

export const result = graphql(`
  query ($id: ID!) {
    trial(id: $id) {
      id title status verdict summary tokens cost project { key }
      baseline { attempts passed undecided tokens }
      candidate { attempts passed undecided tokens }
      overall { pValue tokenChange difference { estimate low high } }
      cases { path taught verdict baseline { attempts passed undecided } candidate { attempts passed undecided } }
    }
  }`);

export type Estimate = ResultOf<typeof estimate>["trialEstimate"];
export type Result = ResultOf<typeof result>["trial"];
