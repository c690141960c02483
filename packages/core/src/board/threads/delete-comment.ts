import { text as readText } from "node:stream/consumers";
import { z } from "zod";
import {
  type CallerDraft,
  type Entry,
  identifier,
  may,
  operation,
  refuse,
  type Task,
  textLimits,
  writeAs,
} from "../../kernel/index.ts";
import { filesOf } from "../attachments/attachment.ts";
import { isText } from "../attachments/media-type.ts";
import { contentOf } from "../attachments/read-attachment.ts";
import { eraseCopies } from "../erasing/erase-copies.ts";
import { closeInboxItems, openInboxItems } from "../inbox/inbox-items.ts";
import { authorName } from "./authors.ts";
import { announceEdit, commentIn, projectOfComment } from "./edit-comment.ts";
import { textsOf } from "./line-comments.ts";
import { answerQuestions } from "./questions.ts";

/** Leaves a notice in the comment's place, and answers once every copy of its words is erased. */
export const deleteComment = operation(
  z.object({ comment: identifier }),
  async (caller, input): Promise<Task> => {
    const project = await projectOfComment(caller, input);
    const { task, pending } = await writeAs(caller, "comment", project, async (draft) => {
      const { comment, task } = await commentIn(draft, input.comment);
      requireRightToDelete(draft, comment);
      const texts = [
        ...textsOf(comment),
        ...comment.options,
        ...(await takeVersions(draft, comment)),
        ...(await takeFiles(draft, comment)),
      ];
      await draft.react("commentDeleting", task, comment, texts);
      await withdrawFromInboxes(draft, task, comment);
      for (const reply of await draft.find("Entry", { taskId: task.id, replyToId: comment.id }))
        draft.update("Entry", reply, { replyToId: null });
      leaveNotice(draft, task, comment);
      return { task, pending: draft.insert("PendingErasure", { id: comment.id, texts }) };
    });
    await eraseCopies(caller.core, pending).catch((err) => {
      caller.core.log.warn({ err }, "could not erase a deleted comment, which is left for the sweep");
      refuse(
        "UNAVAILABLE",
        "The comment is deleted, but some copies of it are not erased yet. The server keeps trying.",
      );
    });
    return task;
  },
);

/** An agent could use the erasing to clear its own log, and to hide from the Coach what it said. */
function requireRightToDelete({ viewer }: CallerDraft, { authorId, projectId }: Entry): void {
  if (viewer.actor.kind === "AGENT")
    refuse("FORBIDDEN", "Only people delete comments. Edit yours, or ask @admin if it holds a secret.");
  if (authorId !== viewer.actor.id && !may(viewer, "administer", projectId))
    refuse("FORBIDDEN", "Only its author or an admin of the project deletes a comment. Ask one of them.");
}

async function takeVersions(draft: CallerDraft, { id }: Entry): Promise<string[]> {
  const versions = await draft.find("CommentVersion", { entryId: id });
  for (const version of versions) draft.delete("CommentVersion", version);
  return versions.map(({ body }) => body);
}

/** An agent that has read a text file has its beginning in its log. */
async function takeFiles(draft: CallerDraft, comment: Entry): Promise<string[]> {
  const texts: string[] = [];
  for (const file of filesOf(comment)) {
    if (isText(file.mediaType, file.name))
      texts.push(await readText(contentOf(draft.core, file, 0, Math.min(file.size, textLimits.comment))));
    draft.delete("Attachment", file);
  }
  return texts;
}

/** A question that is gone needs no answer, unless its agent has asked another. */
async function withdrawFromInboxes(draft: CallerDraft, task: Task, { id, authorId }: Entry): Promise<void> {
  await closeInboxItems(draft, task.id, ["MENTION", "QUESTION"], ({ entryId }) => entryId === id);
  if (!authorId || !task.askerIds.includes(authorId)) return;
  const open = await openInboxItems(draft, task.id, ["QUESTION", "FINDING"]);
  const questions = await draft.rows(
    "Entry",
    open.flatMap(({ entryId }) => entryId ?? []),
  );
  if (!questions.some((question) => question.authorId === authorId))
    await answerQuestions(draft, task, draft.directory.actor(authorId));
}

/** Reviews, events and inbox items go on referring to the entry, and whoever reads only comments passes over it. */
function leaveNotice(draft: CallerDraft, task: Task, comment: Entry): void {
  const { actor } = draft.viewer;
  draft.update("Entry", comment, {
    kind: "NOTICE",
    body: `@${actor.handle} deleted a comment${comment.authorId === actor.id ? "" : ` by ${authorName(draft.directory, comment)}`}.`,
    authorId: actor.id,
    runId: null,
    replyToId: null,
    mentions: [],
    woke: [],
    options: [],
    attachments: null,
    lines: null,
    source: null,
    forge: null,
    importedAuthor: null,
  });
  announceEdit(draft, task, comment, "COMMENT_DELETED");
}
