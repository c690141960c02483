import { graphql, type ResultOf } from "../api/graphql.ts";
import { Branch } from "../tasks/branch.ts";
import { TaskRow } from "../tasks/task-row.ts";
import { LineNote } from "./line-notes.tsx";

export const ReviewQuery = graphql(
  `query ReviewedTask($key: ID!) {
    task(id: $key) {
      ...TaskRow
      summary viewerCanComment viewerCanEdit
      project { id key }
      branch {
        ...Branch
        lastLook
        comments { id createdAt mentions source forgeUrl author { __typename id handle name } lines { ...LineNote } }
      }
    }
  }`,
  [TaskRow, Branch, LineNote],
);

export type ReviewedTask = ResultOf<typeof ReviewQuery>["task"];
export type ReviewedBranch = NonNullable<ReviewedTask["branch"]>;

export const ChangesQuery = graphql(`
  query BranchChanges($task: ID!, $head: String!, $since: String, $path: String) {
    task(id: $task) {
      id
      branch {
        diff(head: $head, since: $since, path: $path) {
          truncated
          files { path oldPath change labels mode oldMode blob additions deletions binary patch }
        }
      }
    }
  }
`);

export type Changes = NonNullable<ResultOf<typeof ChangesQuery>["task"]["branch"]>["diff"];
export type ChangedFile = Changes["files"][number];

/** Which diff is on the page. It changes only when the reader asks, so that nothing moves under them. */
export interface Reading {
  task: string;
  project: string;
  head: string;
  since: string | null;
  canComment: boolean;
}
