import { type SearchHit, searchSelecting } from "@dugout/core/search";
import { builder } from "../builder.ts";
import { MemoryFileType } from "../memory/memory-file.ts";
import { selection } from "../selection.ts";
import { TaskType } from "../tasks/task.ts";
import { CommentType } from "../threads/thread.ts";

const SearchHitType = builder.objectRef<SearchHit>("SearchHit").implement({
  description: "A task or a memory file.",
  fields: (t) => ({
    task: t.expose("task", { type: TaskType, nullable: true }),
    comment: t.expose("comment", {
      type: CommentType,
      nullable: true,
      description: "Where the words are in a comment and not in the task itself, the newest that has them.",
    }),
    file: t.expose("file", { type: MemoryFileType, nullable: true }),
    cursor: t.exposeString("cursor", { description: "For `after`. A page that is not full is the last." }),
    excerpt: t.exposeString("excerpt", { description: "One line of plain text around the match." }),
  }),
});

builder.queryField("search", (t) =>
  t.field({
    type: [SearchHitType],
    description: "What holds every word, part of a word or quoted phrase. A task's key finds the task.",
    args: {
      text: t.arg.string({ required: true }),
      project: t.arg.string(),
      first: t.arg.int({ defaultValue: 20 }),
      after: t.arg.string({ description: "The `cursor` of the last hit that you have." }),
    },
    resolve: (_, args, caller, info) => searchSelecting(selection(caller, info, "task"))(caller, args),
  }),
);
