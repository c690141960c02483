import { z } from "zod";
import {
  type Caller,
  type CallerDraft,
  type CommentVersion,
  type Core,
  type Entry,
  fitsIn,
  identifier,
  newId,
  notFound,
  type Project,
  padded,
  projectOperation,
  refuse,
  standingIn,
  type Task,
  text,
  textLimits,
} from "../../kernel/index.ts";
import { noteHand } from "../consent/vouchers.ts";
import { endRest } from "../tasks/resting.ts";
import { addressedBy, deliverComment } from "./deliver-comment.ts";
import { textsOf } from "./line-comments.ts";

const MOST_EDITS = 100;

export const editComment = projectOperation({
  input: z.object({
    comment: identifier,
    body: text(textLimits.comment),
    /** The body that the edit began from. */
    was: text(textLimits.comment).nullish(),
  }),
  project: projectOfComment,
  permit: "comment",
  async handle(draft, { comment: id, body, was }): Promise<Entry> {
    const { comment, task } = await commentIn(draft, id);
    if (comment.authorId !== draft.viewer.actor.id)
      refuse("FORBIDDEN", "Only its author edits a comment. Reply to it instead.");
    if (body === comment.body) return comment;
    if (was != null && was !== comment.body)
      refuse("CONFLICT", "This comment has been edited elsewhere since you began. Look at that first.");
    requireFit({ ...comment, body });
    if ((await draft.core.db.count("CommentVersion", { entryId: id })) >= MOST_EDITS) {
      refuse("TOO_LARGE", `A comment can be edited ${MOST_EDITS} times. Write a new one.`, {
        limit: MOST_EDITS,
      });
    }

    draft.insert("CommentVersion", { id: newId(), entryId: id, body: comment.body, replacedAt: draft.now });
    const told = comment.mentions;
    draft.update("Entry", comment, { body });
    announceEdit(draft, task, comment, "COMMENT_EDITED");
    // As on GitHub, only those who are newly mentioned are told.
    const mentions = addressedBy(draft, comment);
    const untold = mentions.filter((handle) => !told.includes(handle));
    if (untold.length > 0) await deliverComment(draft, task, comment, null, untold);
    if (draft.viewer.actor.kind === "PERSON") endRest(draft, task);
    for (const item of await draft.find("InboxItem", { subjectId: task.id, open: true, entryId: id }))
      draft.signal(`inbox:${item.personId}`, item.id);
    return draft.update("Entry", comment, { mentions });
  },
});

function requireFit(comment: Entry): void {
  if (!comment.body.trim() && !comment.attachments && !comment.lines)
    refuse("BAD_INPUT", "`body` is empty. Write something, or delete the comment.", { field: "body" });
  const limit = textLimits.comment;
  if (!fitsIn(textsOf(comment).join(""), limit)) {
    refuse(
      "TOO_LARGE",
      `With its comments on lines, this is longer than the limit of ${limit.toLocaleString("en")} characters. Shorten it.`,
      { field: "body", limit },
    );
  }
}

export async function findComment({ core, viewer }: Caller, id: string): Promise<Entry> {
  const entry = await core.db.prisma.entry.findUnique({ where: { id } });
  return entry?.kind === "COMMENT" && standingIn(viewer, entry.projectId) ? entry : notFound("comment", id);
}

export async function projectOfComment(caller: Caller, input: { comment: string }): Promise<Project> {
  return caller.viewer.directory.project((await findComment(caller, input.comment)).projectId);
}

export async function commentIn(draft: CallerDraft, id: string): Promise<{ comment: Entry; task: Task }> {
  const comment = await draft.row("Entry", id);
  if (comment?.kind !== "COMMENT") notFound("comment", id);
  return { comment, task: await draft.task(comment.taskId) };
}

/** The entry keeps its place on the thread. By `editedSeq`, those who have read past it learn of the change. */
export function announceEdit(
  draft: CallerDraft,
  task: Task,
  entry: Entry,
  type: "COMMENT_EDITED" | "COMMENT_DELETED",
): void {
  noteHand(draft, task);
  draft.emit(type, task, { entry });
  draft.update("Entry", entry, { editedAt: draft.now, editedSeq: draft.sequence.events });
}

/** For each comment, what it said before each edit, newest first. */
export async function earlierVersionsOfEach(core: Core, ids: readonly string[]): Promise<CommentVersion[][]> {
  const versions = await core.db.prisma.commentVersion.findMany({
    where: { entryId: { in: padded(ids) } },
    orderBy: { id: "desc" },
  });
  return ids.map((id) => versions.filter(({ entryId }) => entryId === id));
}
