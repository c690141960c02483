import { graphql } from "./graphql.ts";
import { taskFields } from "./task-documents.ts";

export const runFields = graphql(
  `fragment RunFields on Run @_unmask {
    id reasons project { key } task { ...TaskFields handBack { reason requestedBy { handle } } } triggers { id body author { handle } }
  }`,
  [taskFields],
);

export const claimFields = graphql(
  "fragment ClaimFields on Claim @_unmask { token leaseSeconds systemPrompt briefing run { ...RunFields } }",
  [runFields],
);

export const claimRun = graphql(
  "mutation ($run: ID!, $key: String!) { claim: claimRun(run: $run, idempotencyKey: $key) { ...ClaimFields } }",
  [claimFields],
);

export const startRun = graphql(
  "mutation ($task: ID!, $key: String!) { claim: startRun(task: $task, idempotencyKey: $key) { ...ClaimFields } }",
  [claimFields],
);
