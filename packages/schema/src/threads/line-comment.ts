import { type LineComment, lineCommentInput, linesOf } from "@dugout/core/board";
import { builder } from "../builder.ts";
import { inputFrom } from "../derived-inputs.ts";
import { CommentType } from "./thread.ts";

inputFrom("LineCommentInput", lineCommentInput);

const LineCommentType = builder.objectRef<LineComment>("LineComment").implement({
  fields: (t) => ({
    path: t.exposeString("path"),
    line: t.exposeInt("line", { description: "From 1, in the file at `head`." }),
    removed: t.exposeBoolean("removed", {
      description: "The branch has removed the line, so `line` counts in the file as it was before.",
    }),
    body: t.exposeString("body", { description: "Markdown." }),
    head: t.exposeString("head", {
      nullable: true,
      description: "The commit that it was written on. Null where the task had no branch.",
    }),
    code: t.exposeString("code", {
      nullable: true,
      description: "The line's text as it was then, up to 300 characters.",
    }),
  }),
});

builder.prismaObjectField(CommentType, "lines", (t) =>
  t.field({ select: { lines: true }, type: [LineCommentType], resolve: linesOf }),
);
