import { GitCommitHorizontal } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { type Enum, graphql, type ResultOf } from "../api/graphql.ts";
import { ProposalCard } from "../inbox/proposal.tsx";
import { innerPath } from "../memory/places.ts";
import { paths } from "../shell/paths.ts";
import { Time } from "../ui/time.tsx";

export const Review = graphql(`
  fragment Review on Review {
    id
    summary { id }
    commit { oid project { id key } changedFiles { path revertedBy { oid committedAt author { __typename id name } } } }
    proposals { id }
    changes { kind rule text proposed agent { id name } rejection { how at by { __typename id name } } }
  }
`);

export const rejections: Record<Enum<"Rejection">, string> = {
  DECLINED: "Declined",
  REMOVED: "Removed",
  REVERTED: "Reverted",
};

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
  const reverted =
    commit?.changedFiles.flatMap(({ path, revertedBy }) =>
      revertedBy
        ? [{ path, how: "REVERTED" as const, at: revertedBy.committedAt, by: revertedBy.author }]
        : [],
    ) ?? [];
  return (
    <>
      {changes
        // A change that was proposed is on its proposal's card, which also says if it was declined.
        .filter(({ proposed, rejection }) => !proposed || (rejection && rejection.how !== "DECLINED"))
        .map(({ kind, rule, text, agent, rejection }) => {
          const undone = reverted.find(({ path }) => path === rule) ?? rejection;
          return (
            <div key={kind + rule} className={undone ? "lesson undone" : "lesson"}>
              <span className={undone ? "muted" : "good"}>
                {verbs[kind]} · {agent?.name ?? "Whole team"}
                {undone && (
                  <>
                    {" "}
                    · <Undone {...undone} />
                  </>
                )}
              </span>
              <p>{text}</p>
            </div>
          );
        })}
      {reverted
        .filter(({ path }) => /^(docs|skills)\//.test(innerPath(path)))
        .map((file) => (
          <p key={file.path} className="muted">
            {innerPath(file.path)} · <Undone {...file} />
          </p>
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

function Undone({
  how,
  by,
  at,
}: {
  how: Enum<"Rejection">;
  by: { name: string } | null;
  at: string;
}): ReactNode {
  return (
    <>
      {rejections[how]} by {by?.name ?? "Dugout"} <Time at={at} />
    </>
  );
}
