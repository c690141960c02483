import {
  activeProjects,
  findProject,
  type Limits,
  limitsOf,
  MAX_INT,
  mapLimits,
  visibleProjects,
} from "@dugout/core/kernel";
import { builder } from "../builder.ts";

const LimitsType = builder.objectRef<Limits>("Limits").implement({
  fields: (t) =>
    mapLimits(({ description, most }, name) =>
      most > MAX_INT ? t.exposeFloat(name, { description }) : t.exposeInt(name, { description }),
    ),
});

export const ProjectType = builder.prismaObject("Project", {
  fields: (t) => ({
    id: t.exposeID("id"),
    key: t.exposeString("key"),
    name: t.exposeString("name"),
    timeZone: t.exposeString("timeZone"),
    dailyRunLimit: t.exposeInt("dailyRunLimit"),
    dailyTokenLimit: t.exposeFloat("dailyTokenLimit"),
    approveCoachChanges: t.exposeBoolean("approveCoachChanges"),
    requireReview: t.exposeBoolean("requireReview", {
      description:
        "Whether an agent must have another's approval before it merges or finishes a task that has commits. True by default.",
    }),
    archived: t.exposeBoolean("archived", {
      description: "It can be read, and nothing is written or run in it.",
    }),
    limits: t.field({ type: LimitsType, resolve: limitsOf }),
  }),
});

builder.queryFields((t) => ({
  projects: t.field({
    type: [ProjectType],
    args: { includeArchived: t.arg.boolean() },
    resolve: (_, { includeArchived }, { viewer }) =>
      (includeArchived ? visibleProjects : activeProjects)(viewer),
  }),
  project: t.field({
    type: ProjectType,
    args: { key: t.arg.string({ required: true }) },
    resolve: (_, { key }, { viewer }) => findProject(viewer, key),
  }),
}));
