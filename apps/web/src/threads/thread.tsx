import { useRouter } from "next/router";
import { type ReactNode, useEffect, useRef } from "react";
import { graphql } from "../api/graphql.ts";
import { useRead } from "../api/use-read.ts";
import type { TaskTexts } from "../tasks/task-row.ts";
import { Avatar } from "../ui/avatar.tsx";
import { Button } from "../ui/button.tsx";
import { useDraft } from "../ui/drafts.ts";
import { Problem, Sentence } from "../ui/problem.tsx";
import { Time } from "../ui/time.tsx";
import { useHotkeys } from "../ui/use-hotkeys.ts";
import { ChangeEntry } from "./change-entry.tsx";
import { CommentEntry, quoteOf } from "./comment-entry.tsx";
import { type Commentable, Composer, type Quote } from "./composer.tsx";
import { Lessons, Review } from "./lessons.tsx";
import { useThread } from "./use-thread.ts";

const Reviews = graphql(`query TaskReviews($task: ID!) { task(id: $task) { id reviews { ...Review } } }`, [
  Review,
]);

export function Thread({
  task,
}: {
  task: Commentable & TaskTexts & { viewerCanComment: boolean };
}): ReactNode {
  const { entries, refusal, loadEarlier } = useThread(task.id);
  const byCoach = entries?.some(({ author }) => author?.handle === "coach");
  const reviews = useRead(
    Reviews,
    { task: task.id },
    { on: [`thread:${task.id}`, "inbox", "memory"], pause: !byCoach },
  ).data?.task.reviews;
  const replyTo = useDraft<Quote>(`reply:${task.id}`);
  const section = useRef<HTMLElement>(null);
  const write = (): void => {
    const box = section.current?.querySelector("textarea");
    box?.focus();
    box?.scrollIntoView({ block: "nearest" });
  };
  useHotkeys({ m: write });

  // The address may name an entry, which may lie some pages back.
  const linked = useRouter().asPath.split("#")[1];
  const found = entries?.some(({ id }) => id === linked);
  useEffect(() => {
    if (found) document.getElementById(linked ?? "")?.scrollIntoView({ block: "center" });
  }, [linked, found]);
  useEffect(() => {
    if (found === false && /^[\da-f-]{36}$/.test(linked ?? "")) void loadEarlier?.();
  }, [linked, found, entries]);

  return (
    <section className="thread" aria-label="Thread" ref={section}>
      <h2>Activity</h2>
      {loadEarlier && (
        <Button small onClick={loadEarlier}>
          Show earlier
        </Button>
      )}
      <Problem refusal={refusal} />
      {entries?.length === 0 && <p className="faint">Nothing has happened yet.</p>}
      <ol>
        {entries?.map((entry) => (
          <li key={entry.id} id={entry.id} data-linked={entry.id === linked}>
            {entry.__typename === "Comment" && (
              <CommentEntry
                comment={entry}
                onReply={
                  task.viewerCanComment
                    ? () => {
                        replyTo.set(quoteOf(entry));
                        write();
                      }
                    : undefined
                }
              >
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
        ))}
      </ol>
      {task.viewerCanComment && (
        <Composer task={task} replyTo={replyTo.value} onReplyEnd={() => replyTo.set(undefined)} />
      )}
    </section>
  );
}
