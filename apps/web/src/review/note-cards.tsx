import { Pencil, Trash2 } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { CommentSource } from "../checks/comment-source.tsx";
import { paths } from "../shell/paths.ts";
import { useParam } from "../shell/use-param.ts";
import { MentionBox } from "../threads/mention-box.tsx";
import { Avatar } from "../ui/avatar.tsx";
import { Button, IconButton } from "../ui/button.tsx";
import { Markdown } from "../ui/markdown.tsx";
import { Time } from "../ui/time.tsx";
import { useDiscard } from "../ui/use-discard.tsx";
import { NotePlace } from "./line-notes.tsx";
import { type DraftNote, type Note, type SentNote, useDraftNotes } from "./notes.ts";
import type { Reading } from "./review-query.ts";

interface NoteCardsProps {
  notes: Note[] | undefined;
  reading: Reading;
  /** Their lines are not on the page, so each says where it was written. */
  adrift?: boolean;
}

export function NoteCards({ notes, reading, adrift }: NoteCardsProps): ReactNode {
  if (!notes?.length) return null;
  return (
    <div className="review-notes">
      {notes.map((note) => (
        <div key={note.id} className="line-note">
          {adrift && (
            <NotePlace note={note}>
              {note.head !== reading.head && <span className="chip">On an earlier commit</span>}
            </NotePlace>
          )}
          {"comment" in note ? <Sent note={note} /> : <Unsent note={note} reading={reading} />}
        </div>
      ))}
    </div>
  );
}

function Sent({ note: { comment, body } }: { note: SentNote }): ReactNode {
  const name = comment.author?.name ?? "Dugout";
  return (
    <article className="stack tight" aria-label={`Comment by ${name}`}>
      <header className="row">
        <Avatar of={comment.author} />
        <strong className="truncate">{name}</strong>
        <CommentSource source={comment.source} forgeUrl={comment.forgeUrl} />
        <Link className="faint" href={paths.task(useParam("task"), comment.id)} prefetch={false}>
          <Time at={comment.createdAt} />
        </Link>
      </header>
      <Markdown text={body} mentions={comment.mentions} />
    </article>
  );
}

function Unsent({ note, reading }: { note: DraftNote; reading: Reading }): ReactNode {
  const drafts = useDraftNotes(reading.task);
  const change = (changes: Partial<DraftNote> | null): void => {
    const all = drafts
      .get()
      ?.flatMap((each) => (each.id !== note.id ? each : changes ? { ...each, ...changes } : []));
    drafts.set(all?.length ? all : undefined);
  };
  const [discard, question] = useDiscard(note.body.trim() !== "", () => change(null));
  const finish = (): void => change(note.body.trim() ? { editing: false } : null);
  if (!note.editing)
    return (
      <article className="stack tight" aria-label="Your unsent comment">
        <header className="row">
          <span className="chip warn">Not sent yet</span>
          <span className="grow" />
          <IconButton small label="Edit" icon={Pencil} onClick={() => change({ editing: true })} />
          <IconButton small label="Delete" icon={Trash2} onClick={() => change(null)} />
        </header>
        <Markdown text={note.body} />
      </article>
    );
  return (
    <form
      className="stack tight"
      onSubmit={(event) => {
        event.preventDefault();
        finish();
      }}
      onKeyDown={({ key, metaKey, ctrlKey }) => {
        if ((key === "Enter" && (metaKey || ctrlKey)) || (key === "Escape" && !note.body)) finish();
      }}
    >
      <MentionBox
        project={reading.project}
        aria-label={`Comment on line ${note.line}`}
        placeholder="What should change here?"
        autoFocus
        value={note.body}
        onChange={(body) => change({ body })}
      />
      <div className="row">
        <span className="faint wide-only">It is sent with your review.</span>
        <span className="grow" />
        <Button small look="quiet" onClick={discard}>
          Discard
        </Button>
        <Button small type="submit">
          Add to review
        </Button>
      </div>
      {question}
    </form>
  );
}
