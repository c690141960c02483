import { type Actor, type Draft, type Entry, idsOf, refuse, type Task } from "../../kernel/index.ts";

/** An agent does not close a task, or merge its code, past what a person wrote while it worked. It is told once, and then decides. */
export async function requireCommentsSeen(draft: Draft, task: Task): Promise<void> {
  const { core, directory, viewer } = draft;
  const run = viewer?.run;
  const lease = run?.taskId === task.id && (await draft.row("Lease", run.id));
  if (!lease) return;
  const comments = await draft.find("Entry", {
    taskId: task.id,
    seq: { gt: lease.seenSeq },
    kind: "COMMENT",
  });
  const authorOf = (comment: Entry): Actor => directory.actor(comment.authorId as string);
  const unseen = comments.filter((comment) => authorOf(comment).kind === "PERSON");
  const newest = unseen.at(-1);
  if (!newest) return;

  draft.steps.onRefusal(() =>
    core.db.prisma.lease.updateMany({ where: { id: lease.id }, data: { seenSeq: newest.seq } }),
  );
  const quotes = unseen.map((comment) => `@${authorOf(comment).handle} wrote:\n${comment.body}`);
  refuse(
    "CONFLICT",
    `A person has commented since your briefing. Act on it, and try again if that is still right.\n\n${quotes.join("\n\n")}`,
    { comments: idsOf(unseen) },
  );
}
