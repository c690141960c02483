import { authorName, isByPerson, liveRunsOf, taskKey, wordsOf } from "../../board/index.ts";
import { type Draft, type Entry, idsOf, refuse, type Task } from "../../kernel/index.ts";
import { triggersOfEach } from "./triggers.ts";

/** An agent does not close a task, or merge its code, past what a person wrote while it worked. It is told once, and then decides. */
export async function requireCommentsSeen(draft: Draft, task: Task): Promise<void> {
  const { core, viewer } = draft;
  const run = viewer?.run;
  if (!run) return;
  if (run.taskId !== task.id) return requireCommentsServed(draft, task);
  const lease = await draft.row("Lease", run.id);
  if (!lease) return;
  const since = { gt: lease.seenSeq };
  const comments = await draft.findStored("Entry", {
    taskId: task.id,
    kind: "COMMENT",
    OR: [{ seq: since }, { editedSeq: since }],
  });
  const unseen = byPeople(draft, comments);
  if (unseen.length === 0) return;
  const seenSeq = unseen.reduce((newest, { seq, editedSeq }) => Math.max(newest, editedSeq ?? seq), 0);

  draft.steps.onRefusal(() =>
    core.db.prisma.lease.updateMany({ where: { id: lease.id }, data: { seenSeq } }),
  );
  refuse(
    "CONFLICT",
    `A person has commented, or edited a comment, since your briefing. Act on it, and try again if that is still right.\n\n${quotes(draft, unseen)}`,
    { comments: idsOf(unseen) },
  );
}

/** Closing would drop the run that is to read them, and an agent that works elsewhere cannot answer in its place. */
async function requireCommentsServed(draft: Draft, task: Task): Promise<void> {
  const due = (await liveRunsOf(draft, task)).filter(
    (run) => run.kind === "WORK" && run.byPerson && run.status !== "RUNNING",
  );
  const waiting = due.length > 0 ? byPeople(draft, (await triggersOfEach(draft.core, due)).flat()) : [];
  if (waiting.length === 0) return;
  refuse(
    "CONFLICT",
    `A person's comment on ${taskKey(draft.directory, task)} waits for another run. Leave the task to that run, or say there what you know.\n\n${quotes(draft, waiting)}`,
    { comments: idsOf(waiting) },
  );
}

function byPeople({ directory }: Draft, comments: Entry[]): Entry[] {
  return comments.filter((comment) => isByPerson(directory, comment));
}

function quotes({ directory }: Draft, comments: Entry[]): string {
  return comments
    .map((comment) => `${authorName(directory, comment)} wrote:\n${wordsOf(comment)}`)
    .join("\n\n");
}
