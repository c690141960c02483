import { MAX_INT, mapLimits } from "@dugout/core/kernel";
import { createProject, updateProject } from "@dugout/core/team";
import { asInput, builder } from "../builder.ts";
import { ProjectType } from "./project.ts";

const CreateProjectInput = builder.inputType("CreateProjectInput", {
  fields: (t) => ({
    key: t.string({ required: true }),
    name: t.string({ required: true }),
    template: t.string(),
    timeZone: t.string({
      description: "Such as Europe/Paris. UTC unless given. HQ takes that of the first project.",
    }),
  }),
});

const LimitsInput = builder.inputType("LimitsInput", {
  description: "Null brings a default back.",
  fields: (t) => mapLimits(({ most }) => (most > MAX_INT ? t.float() : t.int())),
});

const UpdateProjectInput = builder.inputType("UpdateProjectInput", {
  fields: (t) => ({
    project: t.string({ required: true }),
    name: t.string(),
    timeZone: t.string(),
    dailyRunLimit: t.int(),
    dailyTokenLimit: t.float(),
    monthlyCostLimit: t.float({ description: "In US dollars. Null is no limit." }),
    approveCoachChanges: t.boolean(),
    requireReview: t.boolean(),
    archived: t.boolean({ description: "True stops its runs and makes it read-only. False brings it back." }),
    limits: t.field({ type: LimitsInput }),
  }),
});

builder.mutationFields((t) => ({
  createProject: t.field({
    type: ProjectType,
    description: "Starts a project with a template's team. For global admins.",
    args: { input: t.arg({ type: CreateProjectInput, required: true }) },
    resolve: (_, { input }, caller) => createProject(caller, input),
  }),
  updateProject: t.field({
    type: ProjectType,
    description: "Changes a project's settings, budget or limits, or archives it.",
    args: { input: t.arg({ type: UpdateProjectInput, required: true }) },
    resolve: (_, { input }, caller) => updateProject(caller, asInput(input)),
  }),
}));
