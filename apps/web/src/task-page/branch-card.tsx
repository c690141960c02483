import { ArrowRight, ExternalLink, GitMerge, TriangleAlert } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { graphql, type ResultOf } from "../api/graphql.ts";
import type { Outcome } from "../api/refusal.ts";
import { act, ask } from "../api/use-action.ts";
import { Checks } from "../checks/checks.tsx";
import { type Branch, headToMerge } from "../tasks/branch.ts";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { Confirm, Dialog } from "../ui/dialog.tsx";
import { LazyDiffs } from "../ui/lazy-diffs.ts";
import { counted } from "../ui/numbers.ts";
import { Waiting } from "../ui/states.tsx";

const Changes = graphql(`
  query BranchChanges($task: ID!) {
    task(id: $task) { id branch { head diff { truncated files { path additions deletions binary patch } } } }
  }
`);
const Merge = graphql(
  `mutation Merge($task: ID!, $head: String) { mergePullRequest(task: $task, head: $head) { id } }`,
);

const MarkViewed = graphql(
  `mutation MarkBranchViewed($task: ID!, $head: String!) { markBranchViewed(task: $task, head: $head) { id } }`,
);

interface BranchCardProps {
  task: { id: string; viewerCanEdit: boolean };
  branch: Branch;
  /** Where it stands beside Approve, which merges. */
  withoutMerge?: boolean;
}

const states = { OPEN: "Open", MERGED: "Merged", CLOSED: "Closed" };

export function BranchCard({ task, branch, withoutMerge }: BranchCardProps): ReactNode {
  const { name, base, head, viewedHead, approvedBy, pullRequest, unmergedCommits } = branch;
  const [showing, setShowing] = useState(false);
  const [merging, setMerging] = useState<string>();

  return (
    <Card
      title="Branch"
      note={unmergedCommits > 0 && counted(unmergedCommits, "unmerged commit")}
      actions={
        <>
          {!branch.deleted && (
            <Button small look="quiet" onClick={() => setShowing(true)}>
              View changes
            </Button>
          )}
          {branch.canMerge && !withoutMerge && (
            <Button small look="primary" icon={GitMerge} onClick={() => setMerging(headToMerge(branch))}>
              Merge
            </Button>
          )}
        </>
      }
    >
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
          {unmergedCommits > 0 && viewedHead && viewedHead !== head && (
            <span className="chip warn">Changed since you looked</span>
          )}
          {pullRequest?.url && (
            <a className="link row" href={pullRequest.url} target="_blank" rel="noreferrer">
              Pull request #{pullRequest.number} <ExternalLink />
            </a>
          )}
        </p>
        <Checks task={task} branch={branch} />
        {branch.strayWork && (
          <p className="notice warn">
            <TriangleAlert />
            The checkout holds {branch.strayWork}, which no merge delivers.
          </p>
        )}
        {branch.problem && (
          <p className="notice warn">
            <TriangleAlert />
            {branch.problem}
          </p>
        )}
      </div>
      {showing && (
        <Dialog title={`Changes on ${name}`} size="full" onClose={() => setShowing(false)}>
          <BranchChanges task={task} />
        </Dialog>
      )}
      {merging && (
        <Confirm
          title={`Merge into ${base}?`}
          description={`This merges ${name} as of commit ${merging.slice(0, 7)}, and pushes ${base}.`}
          action="Merge"
          onConfirm={() => act(Merge, { task: task.id, head: merging })}
          onClose={() => setMerging(undefined)}
        />
      )}
    </Card>
  );
}

/** Read once, so that the diff which is recorded as viewed cannot change under the reader. */
function BranchChanges({ task: { id, viewerCanEdit } }: Pick<BranchCardProps, "task">): ReactNode {
  const [{ data, refusal }, setAnswer] = useState<Partial<Outcome<ResultOf<typeof Changes>>>>({});
  useEffect(() => {
    let showing = true;
    void ask(Changes, { task: id }).then((answer) => {
      if (!showing) return;
      setAnswer(answer);
      const head = answer.data?.task.branch?.head;
      if (head && viewerCanEdit) void act(MarkViewed, { task: id, head });
    });
    return () => {
      showing = false;
    };
  }, [id, viewerCanEdit]);
  const diff = data?.task.branch?.diff;
  if (!diff) return <Waiting refusal={refusal} />;
  return (
    <>
      {diff.truncated && (
        <p className="notice warn">
          The changes are too large to show whole. Check the branch out to see the rest.
        </p>
      )}
      {diff.files.length > 0 ? (
        <LazyDiffs files={diff.files} />
      ) : (
        <p className="muted">The branch changes no file.</p>
      )}
    </>
  );
}
