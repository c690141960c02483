import { ReasoningEffort, Runtime } from "@dugout/core/enums";
import { type Actor, may, notFound } from "@dugout/core/kernel";
import { builder, type Context } from "../builder.ts";
import { ActorType } from "../people/actor.ts";
import { ProjectType } from "../projects/project.ts";

export const RuntimeType = builder.enumType(Runtime, { name: "Runtime" });

export const ReasoningEffortType = builder.enumType(ReasoningEffort, { name: "ReasoningEffort" });

export const AgentType = builder.objectRef<Actor>("Agent");

/** Everyone meets the CEO and the Coach, but not everyone can see HQ. */
export function canSee({ viewer }: Context, agent: Actor): boolean {
  return may(viewer, "read", agent.projectId as string);
}

AgentType.implement({
  description: "For the CEO and the Coach, the nullable fields are null unless the viewer can see HQ.",
  interfaces: [ActorType],
  fields: (t) => ({
    project: t.field({
      type: ProjectType,
      nullable: true,
      resolve: (agent, _, context) =>
        canSee(context, agent) ? context.viewer.directory.project(agent.projectId as string) : null,
    }),
    manager: t.field({
      type: AgentType,
      nullable: true,
      resolve: (agent, _, { viewer }) => viewer.directory.managerOf(agent),
    }),
    runtime: t.field({ type: RuntimeType, resolve: (agent) => agent.runtime as Runtime }),
    connected: t.boolean({ resolve: (agent, _, { viewer }) => viewer.directory.isConnected(agent) }),
  }),
});

builder.prismaObjectFields("Project", (t) => ({
  agents: t.field({
    type: [AgentType],
    resolve: (project, _, { viewer }) => viewer.directory.roster(project),
  }),
  agent: t.field({
    type: AgentType,
    args: { handle: t.arg.string({ required: true }) },
    resolve: (project, { handle }, { viewer }) =>
      viewer.directory.agentIn(project, handle) ?? notFound("agent", handle),
  }),
}));
