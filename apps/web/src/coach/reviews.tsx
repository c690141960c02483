import { GraduationCap } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { graphql } from "../api/graphql.ts";
import { usePages } from "../api/use-pages.ts";
import { paths } from "../shell/paths.ts";
import { useProject } from "../shell/project.ts";
import { TaskLink } from "../tasks/task-link.tsx";
import { Lessons, Review } from "../threads/lessons.tsx";
import { LinkButton } from "../ui/button.tsx";
import { Markdown } from "../ui/markdown.tsx";
import { ShowMore } from "../ui/show-more.tsx";
import { Empty, Waiting } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";

const ReviewsQuery = graphql(
  `query Reviews($key: String!, $after: String) {
    project(key: $key) {
      id
      reviews(first: 20, after: $after) {
        nodes { ...Review createdAt summary { id body } task { id key title status } run { id } }
        pageInfo { hasNextPage endCursor }
      }
    }
  }`,
  [Review],
);

export function Reviews(): ReactNode {
  const { key } = useProject();
  const pages = usePages(ReviewsQuery, { key }, (data) => data.project.reviews, { on: ["runs", "memory"] });
  if (!pages.data) return <Waiting refusal={pages.refusal} />;
  if (pages.nodes.length === 0) {
    return (
      <Empty
        icon={GraduationCap}
        title="No reviews yet"
        action={<LinkButton href={paths.board(key)}>Go to the board</LinkButton>}
      >
        Finish a task. The Coach reads its thread, and turns what went wrong into rules for the agents.
      </Empty>
    );
  }
  return (
    <>
      {pages.nodes.map((review) => (
        <article
          key={review.id}
          className="card stack coach-entry"
          aria-label={`Review of ${review.task.key}`}
        >
          <div className="row">
            <h2 className="grow">
              <TaskLink task={review.task} entry={review.summary.id} />
            </h2>
            {!review.commit && review.changes.length + review.proposals.length === 0 && (
              <span className="chip">No lesson</span>
            )}
            <Link
              className="faint"
              title="View the run"
              prefetch={false}
              href={paths.run(key, review.run.id)}
            >
              <Time at={review.createdAt} />
            </Link>
          </div>
          <Markdown text={review.summary.body} />
          <Lessons review={review} />
        </article>
      ))}
      <ShowMore of={pages} />
    </>
  );
}
