import type { ReactNode } from "react";
import { graphql } from "../api/graphql.ts";
import { act } from "../api/use-action.ts";
import { useRead } from "../api/use-read.ts";
import { useProject } from "../shell/project.ts";
import { Overtaken, type TextEdit, useTextEdit } from "../task-page/text-edit.tsx";
import { Confirm, Dialog } from "../ui/dialog.tsx";
import { Form, FormActions } from "../ui/form.tsx";
import { Markdown } from "../ui/markdown.tsx";
import { Waiting } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";
import { useDiscard } from "../ui/use-discard.tsx";
import { MentionBox } from "./mention-box.tsx";
import type { Comment } from "./use-thread.ts";

const Edit = graphql(`
  mutation EditComment($comment: ID!, $body: String!, $was: String) {
    editComment(comment: $comment, body: $body, was: $was) { id body mentions editedAt }
  }
`);
const Delete = graphql(`mutation DeleteComment($comment: ID!) { deleteComment(comment: $comment) { id } }`);
const Versions = graphql(`
  query CommentVersions($comment: ID!) { comment(id: $comment) { id earlierVersions { body replacedAt } } }
`);

export function useCommentEdit({ id, body }: Comment): TextEdit {
  return useTextEdit({
    draft: `edit:${id}`,
    saved: body,
    version: 0,
    save: (text, _, was) => act(Edit, { comment: id, body: text, was }),
  });
}

export function CommentEditor({ edit }: { edit: TextEdit }): ReactNode {
  const { form } = edit;
  const { text, base } = form.values;
  const [discard, question] = useDiscard(text !== base, form.reset);
  return (
    <Form form={form} className="stack tight comment-editor">
      <MentionBox
        project={useProject().key}
        aria-label="Edit the comment"
        autoFocus
        onFocus={({ target }) =>
          target.selectionEnd === 0 && target.setSelectionRange(text.length, text.length)
        }
        onEscape={discard}
        value={text}
        onChange={(text) => form.set({ text })}
      />
      <Overtaken edit={edit} />
      <FormActions form={form} submit="Save" onCancel={discard}>
        <span className="field-note">
          The earlier text stays in its history. To remove a secret, delete the comment.
        </span>
      </FormActions>
      {question}
    </Form>
  );
}

interface DialogProps {
  comment: Comment;
  onClose(): void;
}

export function DeleteComment({ comment, onClose }: DialogProps): ReactNode {
  return (
    <Confirm
      danger
      title="Delete this comment?"
      description="It is erased for good with its files and earlier versions, also from search, run logs and webhooks that wait. If it held a password, change that too: a model provider, a webhook or an older backup may have it."
      action="Delete"
      onConfirm={() => act(Delete, { comment: comment.id })}
      onClose={onClose}
    />
  );
}

export function CommentHistory({ comment, onClose }: DialogProps): ReactNode {
  const { data, refusal } = useRead(Versions, { comment: comment.id });
  return (
    <Dialog title="Earlier versions" size="wide" onClose={onClose}>
      {!data && <Waiting refusal={refusal} />}
      {data?.comment.earlierVersions.map(({ body, replacedAt }, index) => (
        <section key={index} className="comment">
          <p className="faint">
            Replaced <Time at={replacedAt} />
          </p>
          <Markdown text={body} />
        </section>
      ))}
    </Dialog>
  );
}
