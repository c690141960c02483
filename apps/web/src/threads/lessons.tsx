import { GitCommitHorizontal } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { type Enum, graphql, type ResultOf } from "../api/graphql.ts";
import { ProposalCard } from "../inbox/proposal.tsx";
import { paths } from "../shell/paths.ts";

export const Review = graphql(`
  fragment Review on Review {
    id
    summary { id }
    commit { oid project { id key } }
    proposals { id }
    changes { kind rule text proposed agent { id name } }
  }
`);

const verbs: Record<Enum<"ReviewChangeKind">, string> = {
  ADD: "New rule",
  REWORD: "Reworded",
  MERGE: "Merged",
  REMOVE: "Removed",
  MARK: "Marked as costly",
  DROP: "Dropped",
  CREDIT: "Caught a mistake",
  MISS: "Was ignored",
  UNMARK: "Mark cleared",
};

/** Under the Coach's summary: what that review changed in the memory. */
export function Lessons({ review }: { review: ResultOf<typeof Review> | undefined }): ReactNode {
  if (!review) return null;
  const { changes, commit, proposals } = review;
  return (
    <>
      {changes
        .filter(({ proposed }) => !proposed)
        .map(({ kind, rule, text, agent }) => (
          <div key={kind + rule} className="lesson">
            <span className="good">
              {verbs[kind]} · {agent?.name ?? "Whole team"}
            </span>
            <p>{text}</p>
          </div>
        ))}
      {commit && (
        <Link className="row link" href={paths.commit(commit.project.key, commit.oid)}>
          <GitCommitHorizontal />
          View the change
        </Link>
      )}
      {proposals.map(({ id }) => (
        <ProposalCard key={id} id={id} />
      ))}
    </>
  );
}
