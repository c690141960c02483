import { addComment, changedText, forgeOriginOf, readThreads } from "@dugout/core/board";
import { EntrySource, type TaskField } from "@dugout/core/enums";
import type { Entry } from "@dugout/core/kernel";
import { builder } from "../builder.ts";
import { backwardArgs, connection, forwardArgs } from "../connections.ts";
import { inputFrom } from "../derived-inputs.ts";
import { loadActor, loadEntry, loadRow, optional, pageOfEach } from "../loaders.ts";
import { ActorType, importedUser } from "../people/actor.ts";
import { TaskFieldType, TaskType } from "../tasks/task.ts";

const typeNames = { COMMENT: "Comment", CHANGE: "Change", NOTICE: "Notice" };
const entryColumns = { id: true, kind: true, taskId: true } as const;

export const ThreadEntryType = builder.prismaInterface("Entry", {
  name: "ThreadEntry",
  select: entryColumns,
  resolveType: (entry) => typeNames[(entry as Entry).kind],
  fields: (t) => ({
    id: t.exposeID("id"),
    task: t.relation("task", {
      resolve: (query, entry, _, context) => loadRow(context, "Task", entry.taskId, query),
    }),
    author: t.field({
      select: { authorId: true, forge: true, source: true, importedAuthor: true },
      type: ActorType,
      nullable: true,
      description: "Null where the server itself acted.",
      resolve: (entry, _, context) => {
        if (entry.source === "IMPORTED") return importedUser(entry.importedAuthor);
        const login = forgeOriginOf(entry)?.login;
        if (!login) return optional(loadActor, context, entry.authorId);
        return { kind: "FORGE" as const, id: `forge:${login}`, handle: login, name: login };
      },
    }),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
  }),
});

const EntrySourceType = builder.enumType(EntrySource, {
  name: "CommentSource",
  description:
    "CHECK reports failed checks. WRITER is from the forge, by somebody with write access, and STRANGER by anybody else. IMPORTED came with an import.",
});

export const CommentType = builder.prismaObject("Entry", {
  variant: "Comment",
  select: entryColumns,
  interfaces: [ThreadEntryType],
  fields: (t) => ({
    body: t.exposeString("body", { description: "Markdown." }),
    source: t.expose("source", { type: EntrySourceType, nullable: true }),
    forgeUrl: t.string({
      select: { forge: true },
      nullable: true,
      description: "Where it was written on the forge. A reply to it is posted there too.",
      resolve: (entry) => forgeOriginOf(entry)?.url,
    }),
    options: t.exposeStringList("options", {
      description: "The answers that a question offers. Reply with one, or in your own words.",
    }),
    mentions: t.exposeStringList("mentions", {
      description: "Lower-case handles, `admin` among them, each once.",
    }),
  }),
});

builder.prismaObjectField(CommentType, "replyTo", (t) =>
  t.field({
    select: { replyToId: true },
    type: CommentType,
    nullable: true,
    resolve: (entry, _, context, info) => optional(loadEntry, context, entry.replyToId, info),
  }),
);

builder.prismaObject("Entry", {
  variant: "Change",
  select: entryColumns,
  interfaces: [ThreadEntryType],
  fields: (t) => ({
    field: t.field({
      select: { field: true },
      type: TaskFieldType,
      resolve: (entry) => entry.field as TaskField,
    }),
    before: t.exposeString("before", { nullable: true, description: "Of the three texts, an excerpt." }),
    after: t.exposeString("after", { nullable: true }),
    earlierText: t.string({
      select: { field: true, body: true },
      nullable: true,
      description: "For a change of the three texts, the whole of what it replaced.",
      resolve: (entry) => changedText(entry) && entry.body,
    }),
  }),
});

builder.prismaObject("Entry", {
  variant: "Notice",
  select: entryColumns,
  interfaces: [ThreadEntryType],
  fields: (t) => ({ text: t.exposeString("body") }),
});

const ThreadEntryConnection = connection("ThreadEntry", ThreadEntryType);

builder.prismaObjectField(TaskType, "thread", (t) =>
  t.field({
    type: ThreadEntryConnection,
    description: "Oldest first. `last` gives the newest page.",
    args: { ...forwardArgs, ...backwardArgs },
    resolve: pageOfEach(readThreads),
  }),
);

const AddCommentInput = inputFrom("AddCommentInput", addComment.input);

builder.mutationField("addComment", (t) =>
  t.field({
    type: CommentType,
    description: "Adds a comment to a task's thread, and wakes or tells those whom it addresses.",
    args: { input: t.arg({ type: AddCommentInput, required: true }) },
    resolve: (_, { input }, caller) => addComment(caller, input),
  }),
);
