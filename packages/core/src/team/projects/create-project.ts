import { z } from "zod";
import {
  addActor,
  type Draft,
  globalOperation,
  line,
  newId,
  type Project,
  reference,
  refuse,
  textLimits,
  timeZoneInput,
} from "../../kernel/index.ts";
import { customPromptPath } from "../../memory/index.ts";
import { grantStarterWorkspace } from "../../workspaces/index.ts";
import { seedMemory } from "./seed-memory.ts";
import { findTemplate, type Template } from "./templates.ts";

export const createProject = globalOperation({
  input: z.object({
    key: reference
      .toUpperCase()
      .regex(/^[A-Z][A-Z0-9]{0,15}$/, "must be up to 16 letters and digits, a letter first"),
    name: line(textLimits.name),
    timeZone: timeZoneInput.nullish(),
    template: reference.toLowerCase().nullish(),
  }),
  async handle(draft, { key, name, template, timeZone }): Promise<Project> {
    if (draft.directory.projectByKey(key)) refuse("CONFLICT", `The key ${key} is taken. Choose another.`);
    // Its files' paths are in the memory's history, which the new project's people would then read.
    if (
      await draft.core.db.prisma.revision.findFirst({
        where: { path: customPromptPath({ key }) },
        select: { number: true },
      })
    )
      refuse(
        "CONFLICT",
        `The key ${key} was that of a deleted project, and is not used again. Choose another.`,
      );
    const project = draft.insert("Project", {
      ...newProject(key, name, draft.now),
      ...(timeZone && { timeZone }),
    });
    const { hq, rows } = draft.directory;
    // HQ is made before anybody can say where the team is.
    if (timeZone && rows.projects.length === 1 && hq.timeZone === "UTC")
      draft.update("Project", hq, { timeZone });
    draft.insert("Sequence", { id: project.id, writes: 0, events: 0, tasks: 0, trail: null });
    await staff(draft, project, await findTemplate(draft.core, template));
    return project;
  },
});

export function newProject(key: string, name: string, createdAt: Date): Project {
  return {
    id: newId(),
    key,
    name,
    timeZone: "UTC",
    dailyRunLimit: 500,
    dailyTokenLimit: 100_000_000,
    trialPercent: 0,
    trialsSince: null,
    scriptedModelUrl: null,
    budgetLevel: "AMPLE",
    monthlyCostLimit: null,
    costLevel: "AMPLE",
    approveCoachChanges: false,
    requireReview: true,
    limits: {},
    archived: false,
    createdAt,
  };
}

/** Gives a new project its roster and its memory. */
export async function staff(draft: Draft, project: Project, template: Template): Promise<void> {
  for (const { workspace, ...fields } of template.agents) {
    const agent = addActor(draft, { kind: "AGENT", projectId: project.id, ...fields });
    if (workspace) grantStarterWorkspace(draft, agent);
  }
  await seedMemory(draft, project, template);
}
