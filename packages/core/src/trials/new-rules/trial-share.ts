import { DateTime } from "luxon";
import { z } from "zod";
import {
  type Core,
  findProject,
  idsOf,
  type Project,
  projectOperation,
  reference,
} from "../../kernel/index.ts";
import { headOf } from "../../memory/index.ts";

export const setTrialShare = projectOperation({
  input: z.object({ project: reference, percent: z.int().min(0).max(100) }),
  project: ({ viewer }, input) => findProject(viewer, input.project),
  permit: "administer",
  async handle(draft, { percent }): Promise<Project> {
    const since = draft.project.trialsSince ?? (await headOf(draft.core)).oid;
    return draft.update("Project", draft.project, {
      trialPercent: percent,
      trialsSince: percent > 0 ? since : null,
    });
  },
});

/** What trials that nobody asked for may still spend: tokens today, and dollars this month where those have a limit. */
export async function shareLeft(core: Core, project: Project): Promise<{ tokens: number; cost: number }> {
  const { prisma } = core.db;
  const spentIn = async (period: "day" | "month"): Promise<{ tokens: number; cost: number }> => {
    const start = DateTime.fromJSDate(core.clock.now(), { zone: project.timeZone })
      .startOf(period)
      .toJSDate();
    const within = { OR: [{ endedAt: null }, { endedAt: { gte: start } }] };
    const trials = await prisma.trial.findMany({
      where: { projectId: project.id, starterId: null, ...within },
      select: { id: true },
    });
    const { _sum: spent } = await prisma.replay.aggregate({
      where: { trialId: { in: idsOf(trials) }, ...within },
      _sum: { tokens: true, judgeTokens: true, cost: true },
    });
    return { tokens: (spent.tokens ?? 0) + (spent.judgeTokens ?? 0), cost: spent.cost ?? 0 };
  };
  const { trialPercent, dailyTokenLimit, monthlyCostLimit } = project;
  return {
    tokens: (dailyTokenLimit * trialPercent) / 100 - (await spentIn("day")).tokens,
    cost:
      monthlyCostLimit === null
        ? Number.POSITIVE_INFINITY
        : (monthlyCostLimit * trialPercent) / 100 - (await spentIn("month")).cost,
  };
}
