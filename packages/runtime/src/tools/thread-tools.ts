import {
  addComment,
  deleteComment,
  describeEntry,
  editComment,
  findTask,
  lineCommentInput,
  readThread,
} from "@dugout/core/board";
import { operation, reference } from "@dugout/core/kernel";
import { z } from "zod";
import { type BoardTool, operationTool } from "./operation-tool.ts";

const PAGE_ENTRIES = 40;
const PAGE_CHARACTERS = 24_000;

const readNewest = operation(
  z.object({ task: reference, before: z.int().positive().nullish() }),
  async (caller, { task, before }) =>
    readThread(caller.core, await findTask(caller, task), { last: PAGE_ENTRIES, before: before?.toString() }),
);

export const readThreadTool: BoardTool = operationTool({
  name: "read_thread",
  description: "The newest page of a task's comments and changes.",
  readOnly: true,
  operation: readNewest,
  present({ nodes, pageInfo }, { viewer, section }) {
    const texts = nodes.map((entry) => describeEntry(viewer.directory, entry, section));
    let size = texts.join("").length;
    while (texts.length > 1 && size > PAGE_CHARACTERS) size -= (texts.shift() as string).length;
    if (pageInfo.hasPreviousPage || texts.length < nodes.length)
      texts.unshift(section(`for earlier entries, pass before: ${nodes.at(-texts.length)?.seq}`));
    return texts.join("\n\n") || "No entries.";
  },
});

/** `reviewing` offers comments on lines of the task's code. */
export function addCommentTool(reviewing: boolean): BoardTool {
  return reviewing ? withLines : withoutLines;
}

/** An agent reads the branch as it is now, so it has no head to name. */
const commentOnCheckout = operation(
  addComment.input.extend({
    lines: z.array(lineCommentInput.pick({ path: true, line: true, body: true })).nullish(),
  }),
  addComment,
);

const commentTool = (lines: string | null): BoardTool =>
  operationTool({
    name: "add_comment",
    description: "Posts Markdown on a task's thread.",
    operation: commentOnCheckout,
    fields: {
      attachments: null,
      status: null,
      version: null,
      leaveUnmerged: null,
      lines,
      replyTo: "A comment's id",
    },
    present: ({ id, unheard }) => [`Posted as ${id}.`, ...unheard].join("\n"),
  });
const [withLines, withoutLines] = [commentTool("Comments on lines of its code"), commentTool(null)];

export const editCommentTool: BoardTool = operationTool({
  name: "edit_comment",
  description: "Replaces the body of a comment of yours.",
  operation: editComment,
  fields: { was: null },
  present: ({ id }) => `Edited ${id}.`,
});

export const deleteCommentTool: BoardTool = operationTool({
  name: "delete_comment",
  description: "Erases a comment and its copies for good.",
  operation: deleteComment,
  present: () => "Deleted.",
});
