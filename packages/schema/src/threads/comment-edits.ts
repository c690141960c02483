import { deleteComment, earlierVersionsOfEach, editComment, findComment } from "@dugout/core/board";
import type { CommentVersion } from "@dugout/core/kernel";
import { builder } from "../builder.ts";
import { batched } from "../loaders.ts";
import { TaskType } from "../tasks/task.ts";
import { CommentType } from "./thread.ts";

const CommentVersionType = builder.objectRef<CommentVersion>("CommentVersion").implement({
  fields: (t) => ({
    body: t.exposeString("body"),
    replacedAt: t.expose("replacedAt", { type: "DateTime" }),
  }),
});

const loadVersions = batched<string, CommentVersion[]>(({ core }, ids) => earlierVersionsOfEach(core, ids));

builder.prismaObjectFields(CommentType, (t) => ({
  editedAt: t.expose("editedAt", { type: "DateTime", nullable: true }),
  earlierVersions: t.field({
    select: { editedAt: true },
    type: [CommentVersionType],
    description: "What it said before each edit, newest first. Deleting the comment erases these too.",
    resolve: (comment, _, context) => (comment.editedAt ? loadVersions(context, comment.id) : []),
  }),
}));

builder.queryField("comment", (t) =>
  t.field({
    type: CommentType,
    args: { id: t.arg.id({ required: true }) },
    resolve: (_, { id }, caller) => findComment(caller, id),
  }),
);

builder.mutationFields((t) => ({
  editComment: t.field({
    type: CommentType,
    description:
      "Replaces the body of your own comment. Its earlier text is kept, and only those who are newly mentioned are told.",
    args: {
      comment: t.arg.id({ required: true }),
      body: t.arg.string({ required: true }),
      was: t.arg.string({
        description:
          "The body that your edit began from. If it has another by now, the edit is a `CONFLICT`.",
      }),
    },
    resolve: (_, args, caller) => editComment(caller, args),
  }),
  deleteComment: t.field({
    type: TaskType,
    description:
      "For its author or an admin, if they are a person. Erases the comment, its earlier versions and its files, and their copies in search, briefings, logs and queued webhooks. A `Notice` with its id takes its place.",
    args: { comment: t.arg.id({ required: true }) },
    resolve: (_, args, caller) => deleteComment(caller, args),
  }),
}));
