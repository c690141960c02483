import type { Erasure } from "../../kernel/index.ts";

/** The Coach's words about a comment may quote it. What it has committed to the memory is history, and stays. */
export async function eraseFromReviews({ task, comment, rewrite }: Erasure): Promise<void> {
  const since = { gte: comment.createdAt };
  await rewrite("Review", { taskId: task.id, createdAt: since }, ["alert"]);
  await rewrite("Proposal", { projectId: task.projectId, taskId: task.id, createdAt: since }, ["reasons"]);
  await rewrite("Retrospective", { projectId: task.projectId, to: since }, ["summary"]);
}
