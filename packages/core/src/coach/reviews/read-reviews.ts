import {
  type Core,
  type Page,
  type PageRequest,
  type Project,
  padded,
  type Review,
  readPage,
  type Task,
} from "../../kernel/index.ts";

/** Newest first. */
export function listReviews(core: Core, project: Project, request: PageRequest): Promise<Page<Review>> {
  return readPage(
    core.db,
    "Review",
    { where: { projectId: project.id }, key: "id", newestFirst: true },
    request,
  );
}

/** Each task's reviews, newest first. */
export async function reviewsOf(core: Core, tasks: readonly Pick<Task, "id">[]): Promise<Review[][]> {
  const reviews = await core.db.prisma.review.findMany({
    where: { taskId: { in: padded(tasks.map(({ id }) => id)) } },
    orderBy: { id: "desc" },
  });
  return tasks.map((task) => reviews.filter(({ taskId }) => taskId === task.id));
}
