import Link from "next/link";
import type { ReactNode } from "react";
import { graphql } from "../api/graphql.ts";
import { act, useAction } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { clashOf, ResolveAndRetry } from "../memory/conflict-resolver.tsx";
import { paths } from "../shell/paths.ts";
import { useTryProposal } from "../trials/try-it.tsx";
import { Button } from "../ui/button.tsx";
import { LazyDiffs } from "../ui/lazy-diffs.ts";
import { Problem } from "../ui/problem.tsx";
import { EditProposalButton } from "./edit-proposal.tsx";

const ProposalQuery = graphql(`
  query Proposal($id: ID!) {
    proposal(id: $id) {
      id message status reasons edited viewerCanDecide
      task { id }
      run { id kind }
      project { id key }
      author { __typename id name }
      decidedBy { __typename id name }
      commit { oid project { id key } }
      files { path patch additions deletions binary }
    }
  }
`);

const Decide = graphql(`
  mutation Decide($proposal: ID!, $approve: Boolean!, $resolution: ResolutionInput) {
    decideProposal(proposal: $proposal, approve: $approve, resolution: $resolution) { id status }
  }
`);

/** A proposed change to the memory as a diff, with Approve and Decline for those who may decide. */
export function ProposalCard({
  id,
  withoutTrial,
  besideEvidence,
}: {
  id: string;
  withoutTrial?: boolean;
  besideEvidence?: boolean;
}): ReactNode {
  const { data, refusal } = useRead(
    ProposalQuery,
    { id },
    {
      // Only admins hear of a decision through the inbox. Everyone hears of its notice on the thread.
      on: (read) => ["inbox", "memory", `thread:${read?.proposal.task?.id}`],
    },
  );
  const decide = useAction(Decide);
  const trial = useTryProposal(id, data?.proposal.project.key);
  if (!data) return <Problem refusal={refusal} />;
  const { reasons, edited, message, status, author, decidedBy, commit, files, viewerCanDecide } =
    data.proposal;
  const clash = clashOf(decide.refusal);
  if (clash && status === "WAITING") {
    return (
      <ResolveAndRetry
        clash={clash}
        yours="Proposed"
        submit="Approve"
        run={(resolution) => act(Decide, { proposal: id, approve: true, resolution })}
        onDone={decide.reset}
        onCancel={decide.reset}
      />
    );
  }
  return (
    <div className="stack">
      <p className="muted">
        {author.name} proposes: {message.split("\n")[0]}
      </p>
      {status === "WAITING" && (
        <ul className="proposal-reasons" aria-label="Why it waits">
          {reasons.map((reason) => (
            <li key={reason}>{reason}</li>
          ))}
        </ul>
      )}
      {data.proposal.run?.kind === "HISTORY" && !besideEvidence && (
        <Link
          className="link"
          prefetch={false}
          href={`${paths.coach(data.proposal.project.key)}?tab=history`}
        >
          Read the review comments behind it
        </Link>
      )}
      <LazyDiffs files={files} />
      {withoutTrial || trial.result}
      <Problem refusal={decide.refusal} />
      <div className="row wrap">
        {status === "WAITING" && viewerCanDecide ? (
          <>
            <Button
              look="primary"
              disabled={decide.pending}
              onClick={() => decide.run({ proposal: id, approve: true })}
            >
              Approve
            </Button>
            <EditProposalButton id={id} />
            <Button disabled={decide.pending} onClick={() => decide.run({ proposal: id, approve: false })}>
              Decline
            </Button>
          </>
        ) : (
          <span className={status === "APPROVED" ? "chip good" : "chip"}>
            {
              {
                WAITING: "Waiting for an admin",
                APPROVED: edited ? "Edited and approved" : "Approved",
                DECLINED: "Declined",
              }[status]
            }
            {decidedBy && ` by ${decidedBy.name}`}
          </span>
        )}
        {status === "WAITING" && trial.button}
        {commit && (
          <Link className="link" href={paths.commit(commit.project.key, commit.oid)}>
            View the commit
          </Link>
        )}
      </div>
    </div>
  );
}
