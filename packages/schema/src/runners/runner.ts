import {
  type Pairing,
  type Program,
  planLimitsOf,
  programsOf,
  type Runner,
  standingIn,
} from "@dugout/core/kernel";
import {
  agentsOn,
  isOwner,
  lastContacts,
  listRunners,
  mayRevoke,
  type RunnerUsage,
  serverMachine,
  weeksUsage,
} from "@dugout/core/runners";
import type { Machine } from "@dugout/core/team";
import { AgentType, canSee } from "../agents/agent.ts";
import { builder } from "../builder.ts";
import { batched } from "../loaders.ts";
import { PersonType } from "../people/actor.ts";
import { PairingType } from "../people/tokens.ts";
import { ProjectType } from "../projects/project.ts";
import { RunType } from "../runs/run.ts";

export const ProgramType = builder
  .objectRef<Program & { resetsAt?: string | undefined }>("Program")
  .implement({
    description: "A coding agent that a runner has found on its machine.",
    fields: (t) => ({
      id: t.exposeString("id"),
      name: t.exposeString("name"),
      version: t.exposeString("version", { nullable: true }),
      problem: t.exposeString("problem", {
        nullable: true,
        description: "Why it cannot run there, with the fix.",
      }),
      limitedUntil: t.field({
        type: "DateTime",
        nullable: true,
        description: "When its plan's usage limit resets. Its agents' runs wait until then.",
        resolve: ({ resetsAt }) => (resetsAt ? new Date(resetsAt) : null),
      }),
    }),
  });

export const MachineType = builder.objectRef<Machine>("Machine").implement({
  description: "What a runner says of itself. Nothing vouches for it.",
  fields: (t) => ({
    name: t.exposeString("machine"),
    programs: t.expose("programs", { type: [ProgramType] }),
  }),
});

const RunnerUsageType = builder.objectRef<RunnerUsage>("RunnerUsage").implement({
  fields: (t) => ({
    runs: t.exposeInt("runs"),
    inputTokens: t.exposeFloat("inputTokens"),
    cachedTokens: t.exposeFloat("cachedTokens"),
    outputTokens: t.exposeFloat("outputTokens"),
  }),
});

const loadLastContact = batched(lastContacts);
const loadUsage = batched(weeksUsage);

export const RunnerType = builder.objectRef<Runner>("Runner").implement({
  description: "A process on a person's own machine that takes the runs of the agents given to it.",
  fields: (t) => ({
    id: t.exposeID("id"),
    name: t.exposeString("name"),
    machine: t.exposeString("machine"),
    owner: t.field({
      type: PersonType,
      resolve: ({ ownerId }, _, { viewer }) => viewer.directory.actor(ownerId),
    }),
    online: t.exposeBoolean("online", {
      description: "False once it has stopped, or has been silent for a lease.",
    }),
    onServer: t.boolean({
      description: "The server runs it itself.",
      resolve: ({ sealedToken }) => sealedToken !== null,
    }),
    lastContactAt: t.field({
      type: "DateTime",
      nullable: true,
      resolve: ({ id }, _, context) => loadLastContact(context, id),
    }),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
    programs: t.field({
      type: [ProgramType],
      resolve: (runner) =>
        programsOf(runner).map((program) => ({ ...program, resetsAt: planLimitsOf(runner).get(program.id) })),
    }),
    agents: t.field({
      type: [AgentType],
      description: "Those in the projects that you can see.",
      resolve: (runner, _, context) =>
        agentsOn(context.viewer.directory, runner).filter((agent) => canSee(context, agent)),
    }),
    offeredTo: t.field({
      type: [ProjectType],
      description: "The projects whose admins may give it agents, as far as you can see them.",
      resolve: ({ projectIds }, _, { viewer }) =>
        viewer.directory.rows.projects.filter(({ id }) => projectIds.includes(id) && standingIn(viewer, id)),
    }),
    usage: t.field({
      type: RunnerUsageType,
      description: "Of the last seven days, in the projects that you can see.",
      resolve: ({ id }, _, context) => loadUsage(context, id),
    }),
    viewerIsOwner: t.boolean({ resolve: (runner, _, { viewer }) => isOwner(viewer, runner) }),
    viewerCanRevoke: t.boolean({ resolve: (runner, _, { viewer }) => mayRevoke(viewer, runner) }),
  }),
});

/** Unlike a `Runner`, it is the same for everybody who asks, so an event can lead to it. */
export const RunnerNameType = builder.objectRef<Runner>("RunnerName").implement({
  description: "Which runner is meant. `runners` has the rest.",
  fields: (t) => ({
    id: t.exposeID("id"),
    revoked: t.boolean({ resolve: ({ revokedAt }) => revokedAt !== null }),
    name: t.exposeString("name"),
    owner: t.field({
      type: PersonType,
      resolve: ({ ownerId }, _, { viewer }) => viewer.directory.actor(ownerId),
    }),
  }),
});

builder.objectFields(AgentType, (t) => ({
  runner: t.field({
    type: RunnerNameType,
    nullable: true,
    description: "The runner that takes its runs. Its `runtime` is then `EXTERNAL`.",
    resolve: (agent, _, context) =>
      canSee(context, agent) ? context.viewer.directory.runnerOf(agent) : null,
  }),
  program: t.string({
    nullable: true,
    description: "The id of the program that its runner starts.",
    resolve: (agent, _, context) => (canSee(context, agent) ? agent.program : null),
  }),
}));

builder.prismaObjectField(RunType, "runner", (t) =>
  t.field({
    type: RunnerNameType,
    nullable: true,
    select: { runnerId: true },
    description: "The runner that took it.",
    resolve: ({ runnerId }, _, { viewer }) => viewer.directory.runners.get(runnerId ?? ""),
  }),
);

builder.objectField(PairingType, "runner", (t) =>
  t.field({
    type: MachineType,
    nullable: true,
    description: "Where a runner asks. Confirm it with `pairRunner`.",
    resolve: ({ runner }: Pairing) => runner as Machine | null,
  }),
);

builder.queryField("runners", (t) =>
  t.field({
    type: [RunnerType],
    description:
      "Your own, those offered to a project that you administer, and those of the agents that you work with.",
    resolve: (_, __, { viewer }) => listRunners(viewer),
  }),
);

builder.queryField("serverMachine", (t) =>
  t.field({
    type: MachineType,
    nullable: true,
    description: "The server's own machine, for a global admin in a browser there. Null for anybody else.",
    resolve: (_, __, caller) => serverMachine(caller),
  }),
);
