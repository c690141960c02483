import { budgetLevelOf, budgetText, notFound } from "@dugout/core/kernel";
import { type DaySpending, listProjectRuns, spendingByDay } from "@dugout/core/runs";
import { builder } from "../builder.ts";
import { forwardArgs } from "../connections.ts";
import { selection } from "../selection.ts";
import { RunConnection, RunStatusType } from "./run.ts";

export const DaySpendingType = builder.objectRef<DaySpending>("DaySpending").implement({
  fields: (t) => ({
    day: t.exposeString("day", { description: "A date in the project's time zone, such as 2030-01-31." }),
    runs: t.exposeInt("runs", { description: "Those that started." }),
    tokens: t.exposeFloat("tokens", { description: "As the budget counts them: cache reads count a tenth." }),
    cost: t.exposeFloat("cost", { description: "In US dollars, of the runs whose model has a known price." }),
    unpricedTokens: t.exposeFloat("unpricedTokens", { description: "Those that `cost` leaves out." }),
  }),
});

const BudgetLevelType = builder.enumType("BudgetLevel", {
  description: "LOW from 80% of the day's runs or tokens, or of the month's dollars.",
  values: ["AMPLE", "LOW", "SPENT"] as const,
});

builder.prismaObjectFields("Project", (t) => ({
  budgetLevel: t.field({ type: BudgetLevelType, resolve: budgetLevelOf }),
  budgetText: t.string({
    nullable: true,
    description: "`budgetLevel` as a sentence. Null where it is AMPLE.",
    resolve: budgetText,
  }),
  runs: t.field({
    type: RunConnection,
    description: "Newest first, the CEO's and the Coach's among them.",
    args: {
      ...forwardArgs,
      status: t.arg({ type: [RunStatusType] }),
      agent: t.arg.string({ description: "A handle." }),
    },
    resolve(project, { agent, ...request }, context, info) {
      const { core, viewer } = context;
      const agentId = agent
        ? (viewer.directory.agentIn(project, agent) ?? notFound("agent", agent)).id
        : undefined;
      return listProjectRuns(core, project, { ...request, agentId }, selection(context, info, "nodes"));
    },
  }),
  spending: t.field({
    type: [DaySpendingType],
    description: "One item for each day, oldest first. The last is today.",
    args: { days: t.arg.int({ description: "30 unless given, and at most 200." }) },
    resolve: (project, { days }, { core }) => spendingByDay(core, project, days),
  }),
}));
