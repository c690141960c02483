import { ArrowDown } from "lucide-react";
import { useRouter } from "next/router";
import { Fragment, type ReactNode, useEffect, useRef } from "react";
import { graphql } from "../api/graphql.ts";
import { useRead } from "../api/use-read.ts";
import type { TaskTexts } from "../tasks/task-row.ts";
import { Avatar } from "../ui/avatar.tsx";
import { Button } from "../ui/button.tsx";
import { useDraft } from "../ui/drafts.ts";
import { keepingPlace } from "../ui/keep-place.ts";
import { Problem, Sentence } from "../ui/problem.tsx";
import { Time } from "../ui/time.tsx";
import { useHotkeys } from "../ui/use-hotkeys.ts";
import { ChangeEntry } from "./change-entry.tsx";
import { ChangeRun, foldChanges } from "./change-run.tsx";
import { CommentEntry, quoteOf } from "./comment-entry.tsx";
import { type Commentable, Composer, type Quote } from "./composer.tsx";
import { Lessons, Review } from "./lessons.tsx";
import { QuestionOptions } from "./question-options.tsx";
import { useNews } from "./use-news.ts";
import { type Entry, useThread } from "./use-thread.ts";

/** A thread of more entries gets a button to its end. */
const LONG = 12;
/** News that shows this much of itself needs no scrolling, which would take the title away. */
const ROOM_FOR_NEWS_PX = 120;
/** Pages are read back to where the news begins, up to this many entries. */
const MOST_NEWS = 200;

const Reviews = graphql(`query TaskReviews($task: ID!) { task(id: $task) { id reviews { ...Review } } }`, [
  Review,
]);

function isQuestion(entry: Entry): boolean {
  return (
    entry.__typename === "Comment" && entry.author?.__typename === "Agent" && entry.mentions.includes("admin")
  );
}

export function Thread({
  task,
}: {
  task: Commentable & TaskTexts & { viewerCanComment: boolean; awaitingAdmin: boolean };
}): ReactNode {
  const { entries, refusal, loadEarlier } = useThread(task.id);
  const { openedAt = "", firstNew, beginsEarlier } = useNews(task.id, entries);
  const byCoach = entries?.some(({ author }) => author?.handle === "coach");
  const reviews = useRead(
    Reviews,
    { task: task.id },
    { on: [`thread:${task.id}`, "inbox", "memory"], pause: !byCoach },
  ).data?.task.reviews;
  const replyTo = useDraft<{ id: string }>(`reply:${task.id}`);
  const section = useRef<HTMLElement>(null);
  const write = (): void => {
    const box = section.current?.querySelector<HTMLElement>(".composer textarea");
    box?.focus();
    box?.scrollIntoView({ block: "nearest" });
  };
  useHotkeys({ m: write });

  // The page opens at the entry that the address names, or else at what is new. Either may lie some pages back.
  const linked = /#([\da-f-]{36})$/.exec(useRouter().asPath)?.[1];
  const found = entries?.some(({ id }) => id === linked);
  const liesEarlier = linked ? !found : beginsEarlier && (entries?.length ?? 0) < MOST_NEWS;
  const seeking = liesEarlier && loadEarlier !== undefined;
  useEffect(() => {
    if (seeking) void loadEarlier();
  }, [seeking, entries]);
  useEffect(() => {
    if (found) document.getElementById(linked ?? "")?.scrollIntoView({ block: "center" });
  }, [linked, found]);
  const hasNews = !linked && !seeking && firstNew !== undefined;
  useEffect(() => {
    const mark = hasNews ? section.current?.querySelector(".thread-new") : null;
    if (mark && mark.getBoundingClientRect().top > innerHeight - ROOM_FOR_NEWS_PX)
      mark.scrollIntoView({ block: "start" });
  }, [hasNews]);

  const question = task.awaitingAdmin && entries?.findLast(isQuestion);
  const item = (entry: Entry): ReactNode => (
    <li key={entry.id} id={entry.id} data-linked={entry.id === linked}>
      {entry.__typename === "Comment" && (
        <CommentEntry
          comment={entry}
          onReply={
            task.viewerCanComment
              ? () => {
                  replyTo.set({ id: entry.id });
                  write();
                }
              : undefined
          }
        >
          <QuestionOptions
            task={task.id}
            question={entry}
            open={task.viewerCanComment && entry === question}
          />
          <Lessons review={reviews?.find(({ summary }) => summary.id === entry.id)} />
        </CommentEntry>
      )}
      {entry.__typename === "Change" && <ChangeEntry task={task} change={entry} />}
      {entry.__typename === "Notice" && (
        <div className="thread-event">
          <Avatar of={null} />
          <p>
            <Sentence text={entry.text} /> <Time at={entry.createdAt} />
          </p>
        </div>
      )}
    </li>
  );
  // What has come while the page was open never folds away under its reader.
  const parts = foldChanges(entries ?? [], ({ id }) => id > openedAt || id === linked || id === firstNew);

  return (
    <section className="thread" aria-label="Thread" ref={section}>
      <header className="row">
        <h2 className="grow">Activity</h2>
        {parts.length > LONG && (
          <Button
            small
            look="quiet"
            icon={ArrowDown}
            onClick={() => section.current?.scrollIntoView({ block: "end" })}
          >
            Go to the end
          </Button>
        )}
      </header>
      {loadEarlier && (
        <Button small onClick={() => loadEarlier(keepingPlace)}>
          Show earlier
        </Button>
      )}
      <Problem refusal={refusal} />
      {entries?.length === 0 && <p className="faint">Nothing has happened yet.</p>}
      <ol>
        {parts.map((part) =>
          Array.isArray(part) ? (
            <li key={part.at(-1)?.id}>
              <ChangeRun changes={part}>{part.map(item)}</ChangeRun>
            </li>
          ) : (
            <Fragment key={part.id}>
              {part.id === firstNew && <li className="thread-new">New</li>}
              {item(part)}
            </Fragment>
          ),
        )}
      </ol>
      {task.viewerCanComment && (
        <Composer
          task={task}
          replyTo={replyTo.value && quoteIn(entries, replyTo.value.id)}
          onReplyEnd={() => replyTo.set(undefined)}
        />
      )}
    </section>
  );
}

/** The draft keeps only the id, so that a comment's words go when it is edited or deleted. */
function quoteIn(entries: readonly Entry[] | undefined, id: string): Quote | undefined {
  const entry = entries?.find((each) => each.id === id);
  if (!entry) return { id, text: "An earlier comment" };
  return entry.__typename === "Comment" ? quoteOf(entry) : undefined;
}
