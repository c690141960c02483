import { CornerUpLeft, Ellipsis, Pencil, Reply, Trash2 } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { CommentSource } from "../checks/comment-source.tsx";
import { FileList } from "../files/file-list.tsx";
import { LineNotes } from "../review/line-notes.tsx";
import { useProject } from "../shell/project.ts";
import { useViewer } from "../shell/viewer.ts";
import { Avatar } from "../ui/avatar.tsx";
import { IconButton } from "../ui/button.tsx";
import { CopyLink } from "../ui/copy-link.tsx";
import { Markdown } from "../ui/markdown.tsx";
import { Menu, MenuItem } from "../ui/menu.tsx";
import { Time } from "../ui/time.tsx";
import { useReturningFocus } from "../ui/use-returning-focus.ts";
import { CommentEditor, CommentHistory, DeleteComment, useCommentEdit } from "./comment-editor.tsx";
import type { Quote } from "./composer.tsx";
import type { Comment } from "./use-thread.ts";

export function quoteOf({ id, body, author }: NonNullable<Comment["replyTo"]>): Quote {
  return {
    id,
    text: `${author?.name ?? "Dugout"}: ${body.slice(0, 200)}`,
    onForge: author?.__typename === "ForgeUser",
  };
}

interface CommentEntryProps {
  comment: Comment;
  onReply?(): void;
  children?: ReactNode;
}

export function CommentEntry({ comment, onReply, children }: CommentEntryProps): ReactNode {
  const { id, author, replyTo } = comment;
  const name = author?.name ?? "Dugout";
  const imported = author?.__typename === "ImportedUser";
  const { viewerCanComment, viewerCanAdminister } = useProject();
  const own = useViewer().id === author?.id && viewerCanComment;
  const edit = useCommentEdit(comment);
  const editing = edit.form.dirty;
  const menu = useReturningFocus(editing);
  const [dialog, setDialog] = useState<"delete" | "history">();
  const close = (): void => setDialog(undefined);
  return (
    <article className="comment" aria-label={`${imported ? "Imported comment" : "Comment"} by ${name}`}>
      <header className="row">
        <Avatar of={author} />
        <strong className="truncate">{name}</strong>
        {imported && (
          <span className="chip" title="Only the name came with the import. It stands for nobody here.">
            Imported
          </span>
        )}
        <Link className="faint" href={`#${id}`} replace scroll={false}>
          <Time at={comment.createdAt} />
        </Link>
        {comment.editedAt && (
          <button
            type="button"
            className="faint comment-edited"
            title="Show its earlier versions"
            onClick={() => setDialog("history")}
          >
            edited
          </button>
        )}
        <span className="grow" />
        {onReply && <IconButton small label="Reply" icon={Reply} onClick={onReply} />}
        {(own || viewerCanAdminister || navigator.clipboard) && (
          <Menu align="end" trigger={<IconButton ref={menu} small label="More" icon={Ellipsis} />}>
            <CopyLink part={id} />
            {own && !editing && (
              <MenuItem icon={Pencil} onClick={() => edit.begin()}>
                Edit
              </MenuItem>
            )}
            {(own || viewerCanAdminister) && (
              <MenuItem icon={Trash2} danger onClick={() => setDialog("delete")}>
                Delete…
              </MenuItem>
            )}
          </Menu>
        )}
      </header>
      <CommentSource source={comment.source} forgeUrl={comment.forgeUrl} />
      {replyTo && (
        <Link className="row faint quote" href={`#${replyTo.id}`} replace scroll={false}>
          <CornerUpLeft />
          <span className="truncate">{quoteOf(replyTo).text}</span>
        </Link>
      )}
      {editing ? (
        <CommentEditor edit={edit} />
      ) : (
        comment.body && <Markdown text={comment.body} mentions={comment.mentions} />
      )}
      <LineNotes lines={comment.lines} mentions={comment.mentions} />
      <FileList files={comment.attachments} />
      {children}
      {dialog === "delete" && <DeleteComment comment={comment} onClose={close} />}
      {dialog === "history" && <CommentHistory comment={comment} onClose={close} />}
    </article>
  );
}
