import {
  type Core,
  type Page,
  type PageRequest,
  type Project,
  padded,
  type Review,
  readSqlPage,
  type Task,
} from "../../kernel/index.ts";
import { sql } from "../../kernel/store/sql.ts";

/** Newest first. */
export function listReviews(core: Core, project: Project, request: PageRequest): Promise<Page<Review>> {
  const where = sql`"projectId" = ${project.id}`;
  return readSqlPage<Review>(core.db, { from: sql`"Review"`, where, key: "id", newestFirst: true }, request);
}

/** Each task's reviews, newest first. */
export async function reviewsOf(core: Core, tasks: readonly Pick<Task, "id">[]): Promise<Review[][]> {
  const reviews = await core.db.prisma.review.findMany({
    where: { taskId: { in: padded(tasks.map(({ id }) => id)) } },
    orderBy: { id: "desc" },
  });
  return tasks.map((task) => reviews.filter(({ taskId }) => taskId === task.id));
}
