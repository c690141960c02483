import { type Actor, may } from "@dugout/core/kernel";
import { listAgentRuns } from "@dugout/core/runs";
import { isBuiltIn, listTemplates, type Template } from "@dugout/core/team";
import { builder, type Context } from "../builder.ts";
import { forwardArgs } from "../connections.ts";
import { CredentialType } from "../credentials/credential.ts";
import { RunConnection } from "../runs/run.ts";
import { selection } from "../selection.ts";
import { AgentType, canSee, ReasoningEffortType } from "./agent.ts";

function administers({ viewer }: Context, agent: Actor): boolean {
  return may(viewer, "administer", agent.projectId as string);
}

builder.objectFields(AgentType, (t) => ({
  paused: t.exposeBoolean("paused"),
  retiredAt: t.expose("retiredAt", { type: "DateTime", nullable: true }),
  maxConcurrentRuns: t.exposeInt("maxConcurrentRuns"),
  disconnection: t.string({
    nullable: true,
    description: "Why it is not connected, in words that follow its handle.",
    resolve: (agent, _, { viewer }) => viewer.directory.disconnection(agent),
  }),
  model: t.string({
    nullable: true,
    description: "Null where it uses its credential's.",
    resolve: (agent, _, context) => (canSee(context, agent) ? agent.model : null),
  }),
  maxOutputTokens: t.int({
    nullable: true,
    description:
      "For `MODEL`: the longest answer to one request, its reasoning included. Null is the default.",
    resolve: (agent, _, context) => (canSee(context, agent) ? agent.maxOutputTokens : null),
  }),
  reasoningEffort: t.field({
    type: ReasoningEffortType,
    nullable: true,
    description: "For `MODEL`. Null leaves it to the model.",
    resolve: (agent, _, context) => (canSee(context, agent) ? agent.reasoningEffort : null),
  }),
  credential: t.field({
    type: CredentialType,
    nullable: true,
    description: "The one it names; null where it uses the default. For global admins.",
    resolve: ({ credentialId }, _, { viewer }) =>
      viewer.actor.globalAdmin ? viewer.directory.credentials.get(credentialId ?? "") : null,
  }),
  command: t.stringList({
    nullable: true,
    description: "For `ACP`: the program and its arguments. For global admins.",
    resolve: ({ command }, _, { viewer }) => (viewer.actor.globalAdmin ? command : null),
  }),
  runs: t.field({
    type: RunConnection,
    description: "Newest first, in the projects that you can see.",
    args: forwardArgs,
    resolve: (agent, page, caller, info) =>
      listAgentRuns(caller, agent, page, selection(caller, info, "nodes")),
  }),
  viewerCanEdit: t.boolean({
    description: "Its credential and command take a global admin besides.",
    resolve: (agent, _, context) => !agent.retiredAt && administers(context, agent),
  }),
  viewerCanRetire: t.boolean({
    description: "And change its handle and manager.",
    resolve: (agent, _, context) =>
      !agent.retiredAt && administers(context, agent) && !isBuiltIn(context.viewer.directory, agent),
  }),
}));

builder.prismaObjectFields("Project", (t) => ({
  retiredAgents: t.field({
    type: [AgentType],
    resolve: ({ id }, _, { viewer }) =>
      viewer.directory.rows.actors.filter((actor) => actor.projectId === id && actor.retiredAt),
  }),
  viewerCanHire: t.boolean({
    resolve: ({ id }, _, { viewer }) => id !== viewer.directory.hq.id && may(viewer, "administer", id),
  }),
}));

const TemplateType = builder.objectRef<Template>("Template").implement({
  fields: (t) => ({
    name: t.exposeString("name"),
    description: t.exposeString("description"),
    handles: t.stringList({
      description: "Its roster.",
      resolve: ({ agents }) => agents.map(({ handle }) => handle),
    }),
  }),
});

builder.queryField("templates", (t) =>
  t.field({
    type: [TemplateType],
    description: "What a new project can start from, the default first.",
    resolve: (_, __, { core }) => listTemplates(core),
  }),
);
