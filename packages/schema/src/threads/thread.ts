import { addComment, changedText, readThreads } from "@dugout/core/board";
import { TaskField } from "@dugout/core/enums";
import type { Entry } from "@dugout/core/kernel";
import { builder } from "../builder.ts";
import { backwardArgs, connection, forwardArgs } from "../connections.ts";
import { batchedByArguments, loadActor, loadEntry, loadTask, optional } from "../loaders.ts";
import { ActorType } from "../people/actor.ts";
import { TaskStatusType, TaskType } from "../tasks/task.ts";

const typeNames = { COMMENT: "Comment", CHANGE: "Change", NOTICE: "Notice" };
const TaskFieldType = builder.enumType(TaskField, { name: "TaskField" });

export const ThreadEntryType = builder.interfaceRef<Entry>("ThreadEntry").implement({
  resolveType: (entry) => typeNames[entry.kind],
  fields: (t) => ({
    id: t.exposeID("id"),
    task: t.field({ type: TaskType, resolve: (entry, _, context) => loadTask(context, entry.taskId) }),
    author: t.field({
      type: ActorType,
      nullable: true,
      description: "Null where the server itself acted.",
      resolve: (entry, _, context) => optional(loadActor, context, entry.authorId),
    }),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
  }),
});

export const CommentType = builder.objectRef<Entry>("Comment");

CommentType.implement({
  interfaces: [ThreadEntryType],
  fields: (t) => ({
    body: t.exposeString("body", { description: "Markdown." }),
    replyTo: t.field({
      type: CommentType,
      nullable: true,
      resolve: (entry, _, context) => optional(loadEntry, context, entry.replyToId),
    }),
    mentions: t.exposeStringList("mentions", {
      description: "Lower-case handles, `admin` among them, each once.",
    }),
  }),
});

builder.objectRef<Entry>("Change").implement({
  interfaces: [ThreadEntryType],
  fields: (t) => ({
    field: t.field({ type: TaskFieldType, resolve: (entry) => entry.field as TaskField }),
    before: t.exposeString("before", { nullable: true, description: "Of the three texts, an excerpt." }),
    after: t.exposeString("after", { nullable: true }),
    earlierText: t.string({
      nullable: true,
      description: "For a change of the three texts, the whole of what it replaced.",
      resolve: (entry) => changedText(entry) && entry.body,
    }),
  }),
});

builder.objectRef<Entry>("Notice").implement({
  interfaces: [ThreadEntryType],
  fields: (t) => ({ text: t.exposeString("body") }),
});

const ThreadEntryConnection = connection<Entry>("ThreadEntry", ThreadEntryType);

builder.prismaObjectField("Task", "thread", (t) =>
  t.field({
    type: ThreadEntryConnection,
    description: "Oldest first. `last` gives the newest page.",
    args: { ...forwardArgs, ...backwardArgs },
    resolve: batchedByArguments(readThreads),
  }),
);

const AddCommentInput = builder.inputType("AddCommentInput", {
  fields: (t) => ({
    task: t.id({ required: true }),
    body: t.string({ required: true }),
    replyTo: t.id(),
    attachments: t.idList({ description: "With files, the body may be empty." }),
    status: t.field({
      type: TaskStatusType,
      description: "Moves the task too. Both apply or neither does, and an agent whom both wake runs once.",
    }),
    idempotencyKey: t.string(),
  }),
});

builder.mutationField("addComment", (t) =>
  t.field({
    type: CommentType,
    args: { input: t.arg({ type: AddCommentInput, required: true }) },
    resolve: (_, { input }, caller) => addComment(caller, input),
  }),
);
