import { type Imported, importedOf } from "@dugout/core/board";
import { builder } from "../builder.ts";
import { TaskType } from "./task.ts";

const ImportedType = builder.objectRef<Imported & { key: string | null }>("Imported").implement({
  description: "What a task was in the tracker that it comes from.",
  fields: (t) => ({
    source: t.exposeString("source", { description: "The product, such as Jira." }),
    key: t.exposeString("key", { nullable: true, description: "Search finds the task by it." }),
    url: t.exposeString("url", { nullable: true }),
    status: t.exposeString("status", { nullable: true }),
    assignee: t.exposeString("assignee", {
      nullable: true,
      description: "Names, which stand for nobody here.",
    }),
  }),
});

builder.prismaObjectField(TaskType, "imported", (t) =>
  t.field({
    select: { imported: true, oldKey: true },
    type: ImportedType,
    nullable: true,
    resolve: (task) => {
      const imported = importedOf(task);
      return imported && { ...imported, key: task.oldKey };
    },
  }),
);
