import { Check, Undo2 } from "lucide-react";
import Router from "next/router";
import { type ReactNode, useRef, useState } from "react";
import { graphql } from "../api/graphql.ts";
import type { Outcome } from "../api/refusal.ts";
import { act } from "../api/use-action.ts";
import { paths } from "../shell/paths.ts";
import { isAtWork, isUpForReview } from "../tasks/branch.ts";
import { confirmingUnmerged } from "../tasks/leave-unmerged.tsx";
import { isClosed } from "../tasks/status.tsx";
import { updateTask } from "../tasks/update-task.ts";
import { MentionBox } from "../threads/mention-box.tsx";
import { Button } from "../ui/button.tsx";
import { Confirm } from "../ui/dialog.tsx";
import { useDraft } from "../ui/drafts.ts";
import { Form } from "../ui/form.tsx";
import { counted } from "../ui/numbers.ts";
import { Problem } from "../ui/problem.tsx";
import { useJustChanged } from "../ui/stray-clicks.ts";
import { toast } from "../ui/toast.tsx";
import { useForm } from "../ui/use-form.ts";
import { useIdempotencyKey } from "../ui/use-idempotency-key.ts";
import { useDraftNotes } from "./notes.ts";
import type { ReviewedBranch, ReviewedTask } from "./review-query.ts";

const Comment = graphql(
  `mutation SendReview($input: AddCommentInput!) { addComment(input: $input) { id task { id status } } }`,
);
const Approve = graphql(
  `mutation ApproveReviewed($input: ApproveTaskInput!) { approveTask(input: $input) { id status } }`,
);

type Verdict = "comment" | "sendBack" | "approve";

interface VerdictBarProps {
  task: ReviewedTask;
  branch: ReviewedBranch;
  /** The commit that is on the page, which is the only one that it can merge. */
  head: string;
}

/** Sends the line comments together, with a verdict or without. */
export function VerdictBar({ task, branch, head }: VerdictBarProps): ReactNode {
  const draft = `review:${task.id}`;
  const once = useIdempotencyKey(draft);
  const notes = useDraftNotes(task.id);
  const ticks = useDraft(`${draft}:viewed`);
  const verdict = useRef<Verdict>("comment");
  const [confirming, setConfirming] = useState(false);
  const written = notes.value?.filter(({ body }) => body.trim()) ?? [];
  const form = useForm({
    draft,
    initial: { body: "" },
    async submit({ body }): Promise<Outcome> {
      const chosen = verdict.current;
      verdict.current = "comment";
      const outcome = await send(chosen, body);
      if (outcome.refusal) return outcome;
      once.forget();
      // What was begun while this was on its way stays.
      const later = notes.get()?.filter((note) => !notes.value?.includes(note));
      notes.set(later?.length ? later : undefined);
      if (chosen === "comment") return outcome;
      if (chosen === "approve") ticks.set(undefined);
      toast(
        chosen === "approve"
          ? `${task.key} is merged and done.`
          : `${task.key} is back with ${task.assignee.name}.`,
      );
      await Router.push(paths.task(task.key));
      return outcome;
    },
  });
  const blank: boolean = !form.values.body.trim() && written.length === 0;

  function send(chosen: Verdict, body: string): Promise<Outcome> {
    const status = chosen === "sendBack" ? ("IN_PROGRESS" as const) : undefined;
    if (status && blank) return updateTask(task, { status });
    const lines = written.map(({ path, line, removed, head, body }) => ({ path, line, removed, head, body }));
    const said = { task: task.id, body, lines };
    const input = { ...said, version: task.version, idempotencyKey: once.keyFor({ ...said, chosen }) };
    return chosen === "approve"
      ? confirmingUnmerged((leaveUnmerged) => act(Approve, { input: { ...input, head, leaveUnmerged } }))
      : act(Comment, { input: { ...input, status } });
  }
  const choose = (chosen: Verdict) => (): void => {
    verdict.current = chosen;
    void form.submit();
  };

  const ready = isUpForReview(task);
  const held = useJustChanged(`${task.status} ${head}`) || form.pending;
  const canApprove = task.viewerCanEdit && !isClosed(task.status) && branch.unmergedCommits > 0;
  const mergeable = branch.canMerge && head === branch.head;
  const canSendBack = task.viewerCanEdit && task.status === "IN_REVIEW";
  const bright: Verdict | undefined =
    written.length > 0 ? (canSendBack ? "sendBack" : "comment") : ready && mergeable ? "approve" : undefined;
  const look = (own: Verdict): "primary" | "plain" => (own === bright ? "primary" : "plain");

  return (
    <>
      <Form form={form} label="Your review" className="review-verdict" held={blank}>
        <Problem refusal={form.generalRefusal} />
        <MentionBox
          project={task.project.key}
          aria-label="Comment on the whole change"
          placeholder="Comment on the whole change…"
          readOnly={form.pending}
          value={form.values.body}
          onChange={(body) => form.set({ body })}
        />
        <div className="row wrap">
          {written.length > 0 && (
            <span className="chip warn wide-only">{counted(written.length, "unsent comment")}</span>
          )}
          {canApprove && branch.checkState === "FAILED" && <span className="chip bad">Checks failed</span>}
          {canApprove && branch.checkState === "PENDING" && <span className="chip">Checks pending</span>}
          <Button type="submit" look={look("comment")} disabled={blank} pending={form.pending}>
            Comment
          </Button>
          {canSendBack && (
            <Button icon={Undo2} look={look("sendBack")} disabled={held} onClick={choose("sendBack")}>
              Send back
            </Button>
          )}
          {canApprove && (
            <Button
              icon={Check}
              look={look("approve")}
              disabled={held || !mergeable}
              onClick={ready ? choose("approve") : () => setConfirming(true)}
            >
              Approve and merge
            </Button>
          )}
        </div>
      </Form>
      {confirming && (
        <Confirm
          title="Merge work that is not finished?"
          description={`${task.assignee.name} ${isAtWork(task) ? "is still working on" : "has not asked for a review of"} this task. This merges commit ${head.slice(0, 7)} into ${branch.base}, and finishes the task.`}
          action="Merge anyway"
          onConfirm={async () => {
            choose("approve")();
            return { data: null };
          }}
          onClose={() => setConfirming(false)}
        />
      )}
    </>
  );
}
