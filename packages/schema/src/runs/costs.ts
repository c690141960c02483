import {
  knownCost,
  type MonthSpending,
  type Payer,
  spendingInMonth,
  spentOnTasks,
  spentThisMonth,
  type Used,
} from "@dugout/core/runs";
import { AgentType, canSee } from "../agents/agent.ts";
import { builder } from "../builder.ts";
import { batched, loadActor } from "../loaders.ts";
import { TaskType } from "../tasks/task.ts";

const TOKENS = "As the budget counts them: cache reads count a tenth.";
const UNPRICED = "Those of `tokens` that had no known price, and that `cost` leaves out.";
const LIMIT = "In US dollars for a calendar month. Null where there is none.";

export const UsedType = builder.interfaceRef<Used>("Used").implement({
  fields: (t) => ({
    tokens: t.exposeFloat("tokens", { description: TOKENS }),
    cost: t.float({
      nullable: true,
      description: "In US dollars. Null where no price is known.",
      resolve: knownCost,
    }),
    unpricedTokens: t.exposeFloat("unpricedTokens", { description: UNPRICED }),
  }),
});

const AgentSpendingType = builder.objectRef<MonthSpending["byAgent"][number]>("AgentSpending").implement({
  interfaces: [UsedType],
  fields: (t) => ({
    agent: t.field({ type: AgentType, resolve: ({ agentId }, _, context) => loadActor(context, agentId) }),
  }),
});

const ModelSpendingType = builder.objectRef<MonthSpending["byModel"][number]>("ModelSpending").implement({
  interfaces: [UsedType],
  fields: (t) => ({
    model: t.exposeString("model", { nullable: true, description: "Null for external agents." }),
  }),
});

const MonthSpendingType = builder.objectRef<MonthSpending>("MonthSpending").implement({
  interfaces: [UsedType],
  fields: (t) => ({
    month: t.exposeString("month", { description: "In the project's time zone, such as 2030-01." }),
    byAgent: t.expose("byAgent", { type: [AgentSpendingType], description: "The dearest first." }),
    byModel: t.expose("byModel", { type: [ModelSpendingType], description: "The dearest first." }),
  }),
});

builder.prismaObjectFields("Project", (t) => ({
  monthlyCostLimit: t.exposeFloat("monthlyCostLimit", { nullable: true, description: LIMIT }),
  monthSpending: t.field({
    type: MonthSpendingType,
    args: { month: t.arg.string({ description: "Such as 2030-01. The present one unless given." }) },
    resolve: (project, { month }, { core }) => spendingInMonth(core, project, month),
  }),
}));

const loadMonth = batched(({ core, viewer }, payers: readonly Payer[]) =>
  spentThisMonth(core, viewer.directory, payers),
);

builder.objectFields(AgentType, (t) => ({
  monthlyCostLimit: t.float({
    nullable: true,
    description: LIMIT,
    resolve: (agent, _, context) => (canSee(context, agent) ? agent.monthlyCostLimit : null),
  }),
  monthSpending: t.field({
    type: AgentSpendingType,
    nullable: true,
    description: "In the present month, over all projects.",
    resolve: async (agent, _, context) =>
      canSee(context, agent) ? { agentId: agent.id, ...(await loadMonth(context, agent)) } : null,
  }),
}));

const loadSpent = batched(({ core }, taskIds: readonly string[]) => spentOnTasks(core, taskIds));

builder.prismaObjectFields(TaskType, (t) => ({
  cost: t.float({
    nullable: true,
    description: "In US dollars, of its own runs and its sub-tasks'. Null where no price is known.",
    resolve: async ({ id }, _, context) => (await loadSpent(context, id)).cost,
  }),
  tokens: t.float({
    description: `Of its own runs and its sub-tasks'. ${TOKENS}`,
    resolve: async ({ id }, _, context) => (await loadSpent(context, id)).tokens,
  }),
  unpricedTokens: t.float({
    description: UNPRICED,
    resolve: async ({ id }, _, context) => (await loadSpent(context, id)).unpricedTokens,
  }),
}));
