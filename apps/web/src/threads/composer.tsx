import { Check, CornerUpLeft, Eye, GraduationCap, RotateCcw, Undo2, X } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { type Enum, graphql } from "../api/graphql.ts";
import type { Outcome } from "../api/refusal.ts";
import { act } from "../api/use-action.ts";
import { AttachButton } from "../files/attach-button.tsx";
import { FileList } from "../files/file-list.tsx";
import { type Attachment, useUploads } from "../files/use-uploads.ts";
import { type Branch, headToMerge } from "../tasks/branch.ts";
import { confirmingUnmerged } from "../tasks/leave-unmerged.tsx";
import { isClosed, type Status } from "../tasks/status.tsx";
import { updateTask } from "../tasks/update-task.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { Markdown } from "../ui/markdown.tsx";
import { Problem } from "../ui/problem.tsx";
import { useJustChanged } from "../ui/stray-clicks.ts";
import { useForm } from "../ui/use-form.ts";
import { useIdempotencyKey } from "../ui/use-idempotency-key.ts";
import { MentionBox } from "./mention-box.tsx";

const AddComment = graphql(
  `mutation AddComment($input: AddCommentInput!) { addComment(input: $input) { id task { id status } } }`,
);

const Approve = graphql(
  `mutation ApproveTask($input: ApproveTaskInput!) { approveTask(input: $input) { id status } }`,
);

export interface Commentable {
  id: string;
  waitingOn: Enum<"WaitingOn"> | null;
  branch: Branch | null;
  version: number;
  status: Status;
  project: { key: string };
  viewerCanEdit: boolean;
  viewerCanReopen: boolean;
}

/** The comment that is being answered. Without a text, the composer does not show it. */
export interface Quote {
  id: string;
  text?: string;
  isQuestion?: boolean;
  /** The reply leaves Dugout. */
  onForge?: boolean;
}

interface ComposerProps {
  task: Commentable;
  replyTo?: Quote;
  onReplyEnd?(): void;
  /** Keeps this box's text apart from that of the task's own. */
  draft?: string;
  submit?: string;
}

/** What is done besides posting the comment. */
type Intent = { status?: Status; toCoach?: boolean };

export function Composer({
  task,
  replyTo,
  onReplyEnd,
  draft = `comment:${task.id}`,
  submit = "Comment",
}: ComposerProps): ReactNode {
  const once = useIdempotencyKey(draft);
  const intent = useRef<Intent>({});
  const [preview, setPreview] = useState(false);
  const unmerged = task.branch?.unmergedCommits ? task.branch : undefined;
  const form = useForm({
    draft,
    initial: { body: "", files: [] as Attachment[] },
    async submit({ body, files }): Promise<Outcome> {
      const { status, toCoach } = intent.current;
      intent.current = {};
      const merges = status === "DONE" && unmerged;
      if (status && blank && !merges) return updateTask(task, { status });
      const input = {
        task: task.id,
        body: toCoach && !/^@coach\b/i.test(body) ? `@coach\n${body}` : body,
        // "@ada this one is for you" under a question passes it on. As a reply it would answer it.
        replyTo: replyTo?.isQuestion && /^\s*@/.test(body) ? undefined : replyTo?.id,
        attachments: files.map(({ id }) => id),
      };
      const idempotencyKey = once.keyFor({ ...input, status });
      return confirmingUnmerged((leaveUnmerged) => {
        const comment = { ...input, idempotencyKey, leaveUnmerged, version: task.version };
        return merges
          ? act(Approve, { input: { ...comment, head: headToMerge(unmerged) } })
          : act(AddComment, { input: { ...comment, status } });
      });
    },
    onDone() {
      once.forget();
      setPreview(false);
      onReplyEnd?.();
    },
  });
  const { body, files } = form.values;
  const blank: boolean = !body.trim() && files.length === 0;
  const uploads = useUploads(task.project.key, (added) => form.set({ files: [...files, ...added] }));
  const send = (what: Intent) => () => {
    intent.current = what;
    void form.submit();
  };
  const extra = { disabled: useJustChanged(task.status) || uploads.pending || form.pending };

  return (
    <div className="composer" {...uploads.target}>
      <Form form={form} className="stack tight" held={uploads.pending || blank}>
        {replyTo?.text && (
          <p className="row faint quote">
            <CornerUpLeft />
            <span className="grow truncate">{replyTo.text}</span>
            {replyTo.onForge && <span className="chip warn">Also posted on the forge</span>}
            <IconButton small label="Stop replying" icon={X} onClick={onReplyEnd} />
          </p>
        )}
        <MentionBox
          project={task.project.key}
          aria-label={submit}
          placeholder={
            isClosed(task.status)
              ? "This task is closed. Say what is still wrong, or what should be learned…"
              : "Write in Markdown. @ mentions someone, and files can be pasted or dropped…"
          }
          readOnly={form.pending}
          value={body}
          onChange={(body) => form.set({ body })}
        />
        {preview && body && (
          <div className="composer-preview">
            <Markdown text={body} />
          </div>
        )}
        <FileList
          files={files}
          onRemove={({ id }) => form.set({ files: files.filter((file) => file.id !== id) })}
        />
        <Problem refusal={uploads.refusal} />
        <FormActions
          form={form}
          submit={submit}
          disabled={uploads.pending || blank}
          others={
            <div className="row wrap composer-verdicts">
              {task.status === "IN_REVIEW" && task.viewerCanEdit && (
                <Button icon={Undo2} {...extra} onClick={send({ status: "IN_PROGRESS" })}>
                  Send back
                </Button>
              )}
              {(task.status === "IN_REVIEW" || task.waitingOn === "MERGE") && task.viewerCanEdit && (
                <Button
                  icon={Check}
                  disabled={extra.disabled || Boolean(unmerged?.checkState)}
                  onClick={send({ status: "DONE" })}
                >
                  {unmerged ? "Approve and merge" : "Approve"}
                </Button>
              )}
              {task.viewerCanReopen && (
                <Button icon={RotateCcw} {...extra} onClick={send({ status: "TODO" })}>
                  {blank ? "Reopen" : "Reopen with comment"}
                </Button>
              )}
              {task.status === "DONE" && (
                <Button
                  icon={GraduationCap}
                  disabled={extra.disabled || blank}
                  onClick={send({ toCoach: true })}
                >
                  Tell the Coach
                </Button>
              )}
            </div>
          }
        >
          <AttachButton uploads={uploads} />
          <IconButton
            small
            label="Preview"
            icon={Eye}
            aria-pressed={preview}
            onClick={() => setPreview(!preview)}
          />
        </FormActions>
      </Form>
    </div>
  );
}
