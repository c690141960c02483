import { CornerUpLeft, Reply } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { FileList } from "../files/file-list.tsx";
import { LineNotes } from "../review/line-notes.tsx";
import { Avatar } from "../ui/avatar.tsx";
import { IconButton } from "../ui/button.tsx";
import { Markdown } from "../ui/markdown.tsx";
import { Time } from "../ui/time.tsx";
import type { Quote } from "./composer.tsx";
import type { Comment } from "./use-thread.ts";

export function quoteOf({ id, body, author }: NonNullable<Comment["replyTo"]>): Quote {
  return { id, text: `${author?.name ?? "Dugout"}: ${body.slice(0, 200)}` };
}

interface CommentEntryProps {
  comment: Comment;
  onReply?(): void;
  children?: ReactNode;
}

export function CommentEntry({ comment, onReply, children }: CommentEntryProps): ReactNode {
  const { id, author, replyTo } = comment;
  const name = author?.name ?? "Dugout";
  return (
    <article className="comment" aria-label={`Comment by ${name}`}>
      <header className="row">
        <Avatar of={author} />
        <strong className="truncate">{name}</strong>
        <Link className="faint" href={`#${id}`} replace scroll={false}>
          <Time at={comment.createdAt} />
        </Link>
        <span className="grow" />
        {onReply && <IconButton small label="Reply" icon={Reply} onClick={onReply} />}
      </header>
      {replyTo && (
        <Link className="row faint quote" href={`#${replyTo.id}`} replace scroll={false}>
          <CornerUpLeft />
          <span className="truncate">{quoteOf(replyTo).text}</span>
        </Link>
      )}
      {comment.body && <Markdown text={comment.body} mentions={comment.mentions} />}
      <LineNotes lines={comment.lines} mentions={comment.mentions} />
      <FileList files={comment.attachments} />
      {children}
    </article>
  );
}
