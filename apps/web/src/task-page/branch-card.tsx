import { ArrowRight, ExternalLink, GitMerge } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { graphql } from "../api/graphql.ts";
import { act } from "../api/use-action.ts";
import { Checks } from "../checks/checks.tsx";
import { paths } from "../shell/paths.ts";
import { type Branch, headToMerge, isAtWork, isUpForReview } from "../tasks/branch.ts";
import type { TaskRow } from "../tasks/task-row.ts";
import { Button, LinkButton } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { Confirm } from "../ui/dialog.tsx";
import { counted } from "../ui/numbers.ts";
import { Warning } from "../ui/problem.tsx";
import { BranchMenu } from "./branch-menu.tsx";

const Merge = graphql(
  `mutation Merge($task: ID!, $head: String) { mergePullRequest(task: $task, head: $head) { id } }`,
);

interface BranchCardProps {
  task: TaskRow & { viewerCanEdit: boolean };
  branch: Branch;
  /** Where it stands beside Approve, which merges. */
  withoutMerge?: boolean;
}

const states = { OPEN: "Open", MERGED: "Merged", CLOSED: "Closed" };

export function BranchCard({ task, branch, withoutMerge }: BranchCardProps): ReactNode {
  const { name, base, unmergedCommits } = branch;
  const [merging, setMerging] = useState<string>();

  return (
    <Card
      title="Branch"
      note={unmergedCommits > 0 && counted(unmergedCommits, "unmerged commit")}
      actions={
        <>
          {branch.canMerge && !withoutMerge && (
            <Button small look="quiet" icon={GitMerge} onClick={() => setMerging(headToMerge(branch))}>
              Merge
            </Button>
          )}
          <LinkButton
            small
            look={unmergedCommits > 0 && isUpForReview(task) ? "primary" : "plain"}
            href={paths.review(task.key)}
          >
            {unmergedCommits > 0 ? "Review changes" : "View changes"}
          </LinkButton>
          {task.viewerCanEdit && !branch.deleted && !withoutMerge && (
            <BranchMenu task={task} branch={branch} />
          )}
        </>
      }
    >
      <BranchState task={task} branch={branch} />
      {merging && (
        <Confirm
          title={`Merge into ${base}?`}
          description={`This merges ${name} as of commit ${merging.slice(0, 7)}, and pushes ${base}.${isAtWork(task) ? ` ${task.assignee.name} is still working on it.` : ""}`}
          action="Merge"
          onConfirm={() => act(Merge, { task: task.id, head: merging })}
          onClose={() => setMerging(undefined)}
        />
      )}
    </Card>
  );
}

/** Where the branch stands. `reviewing` is for the page that shows its changes. */
export function BranchState({
  task,
  branch,
  reviewing,
}: Omit<BranchCardProps, "withoutMerge"> & { reviewing?: boolean }): ReactNode {
  const { name, base, head, viewedHead, approvedBy, pullRequest, unmergedCommits } = branch;
  return (
    <div className="stack">
      <p className="row wrap">
        <code>{name}</code>
        <ArrowRight className="faint" aria-label="into" />
        <code>{base}</code>
        {pullRequest && (
          <span className={pullRequest.state === "MERGED" ? "chip good" : "chip"}>
            {states[pullRequest.state]}
          </span>
        )}
        {branch.deleted && <span className="chip">Branch deleted</span>}
        {branch.unpushed && <span className="chip warn">Not pushed yet</span>}
        {unmergedCommits > 0 && approvedBy && (
          <span className="chip good">Approved by {approvedBy.name}</span>
        )}
        {unmergedCommits > 0 && !reviewing && viewedHead && viewedHead !== head && (
          <Link className="chip warn" href={paths.review(task.key, { since: viewedHead })} prefetch={false}>
            Changed since you looked
          </Link>
        )}
        {pullRequest?.url && (
          <a className="link row" href={pullRequest.url} target="_blank" rel="noreferrer">
            Pull request #{pullRequest.number} <ExternalLink />
          </a>
        )}
      </p>
      <Checks task={task} branch={branch} />
      {branch.strayWork && <Warning>The checkout holds {branch.strayWork}, which no merge delivers.</Warning>}
      {branch.problem && <Warning>{branch.problem}</Warning>}
    </div>
  );
}
