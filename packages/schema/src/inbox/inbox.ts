import { findInboxItem, type InboxUpdate, markInboxRead, readInbox, watchInbox } from "@dugout/core/board";
import { InboxKind } from "@dugout/core/enums";
import { AgentType } from "../agents/agent.ts";
import { builder } from "../builder.ts";
import { connection, forwardArgs } from "../connections.ts";
import { loadActor, loadEntry, loadRun, loadTask, optional } from "../loaders.ts";
import { ProjectType } from "../projects/project.ts";
import { RunType } from "../runs/run.ts";
import { selection } from "../selection.ts";
import { TaskType } from "../tasks/task.ts";
import { ThreadEntryType } from "../threads/thread.ts";

export const InboxKindType = builder.enumType(InboxKind, { name: "InboxKind" });

export const InboxItemType = builder.prismaObject("InboxItem", {
  select: { id: true },
  fields: (t) => ({
    id: t.exposeID("id"),
    kind: t.expose("kind", { type: InboxKindType }),
    text: t.exposeString("text", { description: "What it is about, in a sentence." }),
    project: t.field({
      select: { projectId: true },
      type: ProjectType,
      resolve: (item, _, { viewer }) => viewer.directory.project(item.projectId),
    }),
    task: t.field({
      select: { taskId: true },
      type: TaskType,
      nullable: true,
      resolve: (item, _, context, info) => optional(loadTask, context, item.taskId, info),
    }),
    entry: t.field({
      select: { entryId: true },
      type: ThreadEntryType,
      nullable: true,
      resolve: (item, _, context, info) => optional(loadEntry, context, item.entryId, info),
    }),
    agent: t.field({
      select: { agentId: true },
      type: AgentType,
      nullable: true,
      description: "The agent that is away.",
      resolve: (item, _, context) => optional(loadActor, context, item.agentId),
    }),
    run: t.field({
      select: { runId: true },
      type: RunType,
      nullable: true,
      description: "The run whose failure placed the hold.",
      resolve: (item, _, context, info) => optional(loadRun, context, item.runId, info),
    }),
    read: t.exposeBoolean("read"),
    open: t.exposeBoolean("open", {
      description: "Until it is answered, released or decided. What only informs, until it is read.",
    }),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
  }),
});

const InboxItemConnection = connection("InboxItem", InboxItemType);

const InboxUpdateType = builder.objectRef<InboxUpdate>("InboxUpdate").implement({
  fields: (t) => ({
    openCount: t.exposeInt("openCount"),
    item: t.expose("item", {
      type: InboxItemType,
      nullable: true,
      description: "Null where only the count is news, as at first.",
    }),
  }),
});

builder.queryField("inbox", (t) =>
  t.field({
    type: InboxItemConnection,
    description: "Newest first. With `open: null`, all items.",
    args: {
      open: t.arg.boolean({ defaultValue: true }),
      kinds: t.arg({ type: [InboxKindType] }),
      project: t.arg.string({ description: "Only this project's." }),
      ...forwardArgs,
    },
    resolve: (_, args, caller, info) => readInbox(caller, args, selection(caller, info, "nodes")),
  }),
);

builder.queryField("inboxItem", (t) =>
  t.field({
    type: InboxItemType,
    description: "One of your own.",
    args: { id: t.arg.id({ required: true }) },
    resolve: (_, { id }, caller) => findInboxItem(caller, id),
  }),
);

builder.mutationField("markInboxRead", (t) =>
  t.field({
    type: [InboxItemType],
    description: "Marks your items read. Those that only inform are closed by that.",
    args: { items: t.arg.idList({ required: true }) },
    resolve: (_, args, caller) => markInboxRead(caller, args),
  }),
);

builder.subscriptionField("inbox", (t) =>
  t.field({
    type: InboxUpdateType,
    subscribe: (_, __, caller) => watchInbox(caller),
    resolve: (update) => update,
  }),
);
