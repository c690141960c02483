import { countedBy, countTasks, taskFilter } from "@dugout/core/board";
import { dollars, findProject, operation, reference, visibleProjects } from "@dugout/core/kernel";
import { knownCost, spendingInMonth, type Used } from "@dugout/core/runs";
import { z } from "zod";
import { type BoardTool, operationTool } from "./operation-tool.ts";

const OFFERED_FILTERS = ["status", "labels", "createdFrom", "createdTo", "closedFrom", "closedTo", "dueTo"];

const count = operation(
  z.object({
    project: reference.nullish(),
    by: z.enum(countedBy).nullish(),
    ...taskFilter.shape,
    month: reference.nullish(),
  }),
  async (caller, { project, by, month, status, labels, ...rest }): Promise<string[]> => {
    const { core, viewer } = caller;
    const projects = project ? [findProject(viewer, project)] : visibleProjects(viewer);
    const filter = {
      ...rest,
      status: status?.length ? status : null,
      labels: labels?.length ? labels : null,
    };
    const counts = await countTasks(caller, projects, filter, by ?? "status");
    const lines: string[] = [];
    for (const each of projects) {
      const own = counts.filter(({ projectId }) => projectId === each.id);
      const spent = await spendingInMonth(core, each, month);
      const limit =
        each.monthlyCostLimit === null ? "" : `, with a limit of ${dollars(each.monthlyCostLimit)}`;
      const agents = spent.byAgent.map(
        (used) => `@${viewer.directory.actor(used.agentId).handle} ${money(used)}`,
      );
      lines.push(
        `${each.key}: ${own.reduce((sum, group) => sum + group.count, 0)} tasks${listed(own.map((group) => `${group.group} ${group.count}`))}. Spent in ${spent.month}: ${Math.round(spent.tokens)} tokens, ${money(spent)}${listed(agents)}${limit}.`,
      );
    }
    return lines;
  },
);

export const countWorkTool: BoardTool = operationTool({
  name: "count_work",
  description:
    "For each project, how many tasks match, and what it spent in a month (2030-01). A day is 2030-01-31, or from today, as -P1W.",
  readOnly: true,
  operation: count,
  fields: Object.fromEntries(
    Object.keys(taskFilter.shape)
      .filter((name) => !OFFERED_FILTERS.includes(name))
      .map((name) => [name, null]),
  ),
  present: (lines) => lines.join("\n") || "No projects.",
});

function listed(parts: string[]): string {
  return parts.length > 0 ? ` (${parts.join(", ")})` : "";
}

function money(used: Used): string {
  const cost = knownCost(used);
  return cost === null ? "cost unknown" : `${dollars(cost)}${used.unpricedTokens > 0 ? " or more" : ""}`;
}
