import { type LearnedRule, tasksByKey } from "@dugout/core/memory";
import { builder } from "../builder.ts";
import { batched, optional } from "../loaders.ts";
import { TaskType } from "../tasks/task.ts";
import { MemoryFileType } from "./memory-file.ts";

const loadByKey = batched(tasksByKey);

export const LearnedRuleType = builder.objectRef<LearnedRule>("LearnedRule").implement({
  fields: (t) => ({
    id: t.exposeID("id", { description: "Its path in the memory." }),
    text: t.exposeString("text"),
    cost: t.exposeString("cost", { nullable: true, description: "What following it costs." }),
    learnedFrom: t.field({
      type: [TaskType],
      description: "The tasks that taught it, as far as you can see them.",
      resolve: async ({ tasks }, _, context) =>
        (await Promise.all(tasks.map((key) => loadByKey(context, key)))).filter((task) => task !== null),
    }),
    markedOn: t.field({
      type: TaskType,
      nullable: true,
      description: "The task on which it made work and prevented nothing.",
      resolve: ({ marked }, _, context) => optional(loadByKey, context, marked),
    }),
    file: t.expose("file", { type: MemoryFileType }),
  }),
});
