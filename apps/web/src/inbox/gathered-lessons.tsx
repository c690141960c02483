import type { ReactNode } from "react";
import { graphql } from "../api/graphql.ts";
import { usePages } from "../api/use-pages.ts";
import { CommitRow } from "../memory/commit-line.tsx";
import { RevertButton } from "../memory/revert.tsx";
import { TaskLink } from "../tasks/task-link.tsx";
import { Lessons, Review } from "../threads/lessons.tsx";
import { Problem } from "../ui/problem.tsx";
import { ShowMore } from "../ui/show-more.tsx";

const GatheredQuery = graphql(
  `query Gathered($item: ID!, $after: String) {
    inboxItem(id: $item) {
      id
      lessons(first: 10, after: $after) {
        nodes { ...Review task { id key title status } commit { ...CommitRow } }
        pageInfo { hasNextPage endCursor }
      }
    }
  }`,
  [Review, CommitRow],
);

/** What the Coach has applied since the item was opened, each review with its Undo. */
export function GatheredLessons({ item }: { item: string }): ReactNode {
  const pages = usePages(GatheredQuery, { item }, (data) => data.inboxItem.lessons, {
    on: ["inbox", "memory"],
  });
  if (!pages.data) return <Problem refusal={pages.refusal} />;
  return (
    <>
      {pages.nodes.map((review) => (
        <section
          key={review.id}
          className="stack tight gathered-lesson"
          aria-label={`Lessons of ${review.task.key}`}
        >
          <div className="row">
            <span className="grow truncate task-title">
              <TaskLink task={review.task} entry={review.summary.id} />
            </span>
            {review.commit && <RevertButton commit={review.commit} label="Undo" />}
          </div>
          <Lessons review={{ ...review, proposals: [] }} />
        </section>
      ))}
      <ShowMore of={pages} />
    </>
  );
}
