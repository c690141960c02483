import { type Project, pageSize } from "@dugout/core/kernel";
import {
  listRunsAcross,
  type Obstacle,
  stuckWork,
  type TotalSpending,
  totalSpending,
  type Used,
  watchActivity,
} from "@dugout/core/runs";
import { AgentType } from "../agents/agent.ts";
import { builder } from "../builder.ts";
import { forwardArgs } from "../connections.ts";
import { ProjectType } from "../projects/project.ts";
import { selection } from "../selection.ts";
import { TaskType } from "../tasks/task.ts";
import { UsedType } from "./costs.ts";
import { DaySpendingType } from "./project-runs.ts";
import { RunConnection, RunStatusType } from "./run.ts";

const ObstacleType = builder.objectRef<Obstacle>("Obstacle").implement({
  description: "What keeps work from going on. With neither a task nor an agent, it is the project's budget.",
  fields: (t) => ({
    project: t.expose("project", { type: ProjectType }),
    task: t.expose("task", { type: TaskType, nullable: true }),
    agent: t.expose("agent", { type: AgentType, nullable: true, description: "The agent that is away." }),
    text: t.exposeString("text", { description: "Why, in a sentence or two." }),
  }),
});

const PeriodSpendingType = builder.objectRef<Used>("PeriodSpending").implement({ interfaces: [UsedType] });

const ProjectSpendingType = builder
  .objectRef<TotalSpending["byProject"][number]>("ProjectSpending")
  .implement({
    interfaces: [UsedType],
    fields: (t) => ({ project: t.expose("project", { type: ProjectType }) }),
  });

const TotalSpendingType = builder.objectRef<TotalSpending>("TotalSpending").implement({
  fields: (t) => ({
    today: t.expose("today", { type: PeriodSpendingType }),
    month: t.expose("month", { type: PeriodSpendingType, description: "The calendar month so far." }),
    byProject: t.field({
      type: [ProjectSpendingType],
      description: "The month, for each project that has used anything. The dearest first.",
      args: { first: t.arg.int({ description: "All unless given." }) },
      resolve: ({ byProject }, { first }) =>
        first == null ? byProject : byProject.slice(0, pageSize(first)),
    }),
    days: t.expose("days", { type: [DaySpendingType], description: "One item for each day, oldest first." }),
  }),
});

builder.queryFields((t) => ({
  runs: t.field({
    type: RunConnection,
    description: "Of all the projects that you can see, newest first.",
    args: {
      ...forwardArgs,
      status: t.arg({ type: [RunStatusType] }),
      project: t.arg.string({ description: "A key." }),
    },
    resolve: (_, args, caller, info) => listRunsAcross(caller, args, selection(caller, info, "nodes")),
  }),
  stuck: t.field({
    type: [ObstacleType],
    description:
      "In all the projects that you can see: spent budgets, agents that are away while work waits for them, and then the tasks that wait for a person or whose runs fail, the longest waiting first.",
    args: { first: t.arg.int({ description: "50 unless given, and at most 200." }) },
    resolve: (_, { first }, caller) => stuckWork(caller, first),
  }),
  spending: t.field({
    type: TotalSpendingType,
    description: "Of all the projects that you can see. Each counts its days in its own time zone.",
    args: {
      days: t.arg.int({ description: "How many `days` there are: 30 unless given, and at most 200." }),
    },
    resolve: (_, { days }, caller) => totalSpending(caller, days),
  }),
}));

builder.subscriptionField("activity", (t) =>
  t.field({
    type: [ProjectType],
    description:
      "Says when to read `runs`, `stuck` and `spending` again: at once, and then at most once a second, with the projects whose tasks, runs or spending have changed. For every event, use `taskEvents`.",
    subscribe: (_, __, caller) => watchActivity(caller),
    resolve: (projects: Project[]) => projects,
  }),
);
