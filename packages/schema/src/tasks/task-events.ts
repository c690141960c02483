import { watchTaskEvents } from "@dugout/core/board";
import { TaskEventType } from "@dugout/core/enums";
import type { TaskEvent } from "@dugout/core/kernel";
import { builder } from "../builder.ts";
import { RunType } from "../runs/run.ts";
import { ThreadEntryType } from "../threads/thread.ts";
import { TaskType } from "./task.ts";

const EventTypeEnum = builder.enumType(TaskEventType, { name: "TaskEventType" });

const EventType = builder.objectRef<TaskEvent>("TaskEvent").implement({
  fields: (t) => ({
    cursor: t.string({ resolve: (event) => String(event.seq) }),
    type: t.expose("type", { type: EventTypeEnum }),
    task: t.expose("task", { type: TaskType, description: "In a replay, this may be later than the event." }),
    entry: t.expose("entry", { type: ThreadEntryType, nullable: true }),
    run: t.expose("run", { type: RunType, nullable: true }),
  }),
});

builder.prismaObjectField("Project", "eventCursor", (t) =>
  t.string({
    description: "For `taskEvents(after:)`. Read it before the data that the events are to keep current.",
    resolve: async (project, _, { core }) => String(await core.feeds.head(project.id)),
  }),
);

builder.subscriptionField("taskEvents", (t) =>
  t.field({
    type: EventType,
    description:
      "Every event of the project, or of one task, once and in order. With `after`, those missed come first.",
    args: { project: t.arg.string({ required: true }), task: t.arg.id(), after: t.arg.string() },
    subscribe: (_, args, caller) => watchTaskEvents(caller, args),
    resolve: (event: TaskEvent) => event,
  }),
);
