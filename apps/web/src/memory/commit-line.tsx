import type { ReactNode } from "react";
import { type Enum, graphql, type ResultOf } from "../api/graphql.ts";
import { TaskLink } from "../tasks/task-link.tsx";
import { Avatar } from "../ui/avatar.tsx";
import { Time } from "../ui/time.tsx";

export const CommitRow = graphql(`
  fragment CommitRow on Commit {
    oid subject kind committedAt viewerCanRevert
    author { __typename id handle name }
    task { id key title }
    project { id key }
  }
`);

export type CommitRow = ResultOf<typeof CommitRow>;

const kinds: Partial<Record<Enum<"CommitKind">, string>> = {
  PUSH: "Pushed",
  RESTORE: "Restore",
  REVERT: "Revert",
  ROSTER: "Roster",
};

/** Who made a commit, when, and on which task. */
export function Byline({ commit: { author, committedAt, kind, task } }: { commit: CommitRow }): ReactNode {
  return (
    <span className="row wrap faint memory-byline">
      <Avatar of={author} />
      <span className="muted">{author?.name ?? "Dugout"}</span>
      <Time at={committedAt} />
      {kinds[kind] && <span className="chip">{kinds[kind]}</span>}
      {task && <TaskLink task={task} />}
    </span>
  );
}
