import { graphql, type ResultOf } from "../api/graphql.ts";
import { RunRow } from "../runs/run-list.tsx";
import { TaskRow } from "../tasks/task-row.ts";

export const HomeQuery = graphql(
  `query Home($me: String!, $kinds: [InboxKind!], $items: Int!, $taken: Int!, $stuck: Int!) {
    inbox(kinds: $kinds, first: $items) {
      pageInfo { hasNextPage }
      nodes { id kind text createdAt project { id name } task { id key title } entry { __typename id ... on Comment { body } } }
    }
    tasks(filter: { takenBy: $me, status: [BACKLOG, TODO, IN_PROGRESS, IN_REVIEW] }, orderBy: DUE, first: $taken) {
      pageInfo { hasNextPage }
      nodes { ...TaskRow }
    }
    running: runs(status: [RUNNING], first: 10) { totalCount nodes { ...RunRow } }
    queued: runs(status: [QUEUED], first: 3) { totalCount nodes { ...RunRow } }
    stuck(first: $stuck) {
      text
      project { id key name }
      task { id key title updatedAt }
      agent { __typename id handle name }
    }
    spending {
      today { cost unpricedTokens tokens }
      month { cost unpricedTokens tokens }
      byProject(first: 5) { cost unpricedTokens project { id key name monthlyCostLimit } }
      days { day runs tokens cost unpricedTokens }
    }
  }`,
  [RunRow, TaskRow],
);

export type Home = ResultOf<typeof HomeQuery>;
