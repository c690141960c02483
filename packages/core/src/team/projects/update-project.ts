import { z } from "zod";
import { nextRoundAfter, signalFreedRuns } from "../../board/index.ts";
import {
  findProject,
  limitsInput,
  line,
  type Project,
  projectOperation,
  reference,
  textLimits,
  timeZoneInput,
} from "../../kernel/index.ts";
import { costLimitInput, reviewBudget } from "../../runs/index.ts";
import { shutDown } from "./archive.ts";

export const updateProject = projectOperation({
  input: z.object({
    project: reference,
    name: line(textLimits.name).optional(),
    timeZone: timeZoneInput.optional(),
    dailyRunLimit: z.int().nonnegative().optional(),
    dailyTokenLimit: z.number().nonnegative().optional(),
    monthlyCostLimit: costLimitInput,
    approveCoachChanges: z.boolean().optional(),
    requireReview: z.boolean().optional(),
    archived: z.boolean().optional(),
    limits: limitsInput.optional(),
  }),
  project: ({ viewer }, input) => findProject(viewer, input.project),
  permit: "administer",
  async handle(draft, { project: _key, limits, ...fields }): Promise<Project> {
    const chosen = Object.entries({ ...(draft.project.limits as object), ...limits });
    const project = draft.update("Project", draft.project, {
      ...fields,
      limits: Object.fromEntries(chosen.filter(([, value]) => value != null)) as Record<string, number>,
    });
    if (project.timeZone !== draft.project.timeZone) {
      const waiting = { projectId: project.id, kind: "STANDING", nextRoundAt: { gt: draft.now } } as const;
      for (const task of await draft.find("Task", waiting)) {
        draft.update("Task", task, { nextRoundAt: nextRoundAfter(task, project.timeZone, draft.now) });
      }
    }
    if (project.archived && !draft.project.archived) shutDown(draft);
    await reviewBudget(draft, project);
    // A larger budget lets queued runs start.
    signalFreedRuns(draft, [
      ...draft.directory.roster(project),
      ...draft.directory.roster(draft.directory.hq),
    ]);
    return project;
  },
});
