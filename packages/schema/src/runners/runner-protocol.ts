// What a runner's token reaches. These types lead to no other, so it reads the board only with a run's token.
import type { Actor, Runner } from "@dugout/core/kernel";
import {
  agentsOn,
  claimRunnerRun,
  connectRunner,
  disconnectRunner,
  interruptRun,
  type RunnerClaim,
  type RunnerOffer,
  watchRunnerOffers,
} from "@dugout/core/runners";
import { builder } from "../builder.ts";
import { RunType } from "../runs/run.ts";

const ProgramInput = builder.inputType("ProgramInput", {
  fields: (t) => ({
    id: t.string({ required: true }),
    name: t.string({ required: true }),
    version: t.string(),
    problem: t.string({ description: "Why it cannot run, with the fix. Its agents then get no runs." }),
  }),
});

const ConnectRunnerInput = builder.inputType("ConnectRunnerInput", {
  fields: (t) => ({
    session: t.string({ required: true, description: "A random name for this process." }),
    takeOver: t.boolean({
      description: "For a process's first call. The runs of an earlier process end, and are offered again.",
    }),
    machine: t.string({ required: true }),
    programs: t.field({ type: [ProgramInput], required: true }),
  }),
});

const RunnersAgentType = builder.objectRef<Actor>("RunnersAgent").implement({
  description: "An agent as its runner sees it.",
  fields: (t) => ({
    id: t.exposeID("id"),
    handle: t.exposeString("handle"),
    project: t.string({
      resolve: ({ projectId }, _, { viewer }) => viewer.directory.project(projectId as string).key,
    }),
    program: t.string({ resolve: ({ program }) => program as string }),
    model: t.exposeString("model", { nullable: true }),
  }),
});

const ConnectedRunnerType = builder.objectRef<Runner>("ConnectedRunner").implement({
  description: "A runner as it sees itself.",
  fields: (t) => ({
    id: t.exposeID("id"),
    name: t.exposeString("name"),
    owner: t.string({
      description: "A handle.",
      resolve: ({ ownerId }, _, { viewer }) => viewer.directory.actor(ownerId).handle,
    }),
    agents: t.field({
      type: [RunnersAgentType],
      resolve: (runner, _, { viewer }) => agentsOn(viewer.directory, runner),
    }),
    leaseSeconds: t.int({
      description: "It counts as offline after this long without a call.",
      resolve: (_, __, { core }) => core.settings.leaseSeconds,
    }),
  }),
});

const RunnerOfferType = builder.objectRef<RunnerOffer>("RunnerOffer").implement({
  fields: (t) => ({
    run: t.exposeID("runId", {
      nullable: true,
      description: "Null where the runner or its agents have changed: call `connectRunner`.",
    }),
    task: t.exposeID("taskId", { nullable: true }),
  }),
});

const RunnerClaimType = builder.objectRef<RunnerClaim>("RunnerClaim").implement({
  fields: (t) => ({
    agent: t.expose("agent", { type: RunnersAgentType }),
    token: t.exposeString("token", { description: "The run token. It dies with the run." }),
    leaseSeconds: t.exposeInt("leaseSeconds"),
    systemPrompt: t.exposeString("systemPrompt"),
    briefing: t.exposeString("briefing"),
  }),
});

builder.mutationFields((t) => ({
  connectRunner: t.field({
    type: ConnectedRunnerType,
    description:
      "With a runner's token: says that it is there, and what it has found. Call it three times in each lease.",
    args: { input: t.arg({ type: ConnectRunnerInput, required: true }) },
    resolve: (_, { input }, caller) => connectRunner(caller, input),
  }),
  disconnectRunner: t.boolean({
    description: "With a runner's token: it is offline from now, and its runs end at the cost of no attempt.",
    args: { session: t.arg.string({ required: true }) },
    resolve: (_, args, caller) => disconnectRunner(caller, args),
  }),
  claimRunnerRun: t.field({
    type: RunnerClaimType,
    description: "With a runner's token. Repeated with the same key, it answers again with a new token.",
    args: {
      run: t.arg.id({ required: true }),
      session: t.arg.string({ required: true }),
      idempotencyKey: t.arg.string({ required: true }),
    },
    resolve: (_, args, caller) => claimRunnerRun(caller, args),
  }),
  interruptRun: t.field({
    type: RunType,
    description:
      "With the token of a run on a runner: ends it at the cost of no attempt. Another run serves its wakes.",
    args: {
      note: t.arg.string(),
      usageLimit: t.arg.boolean({
        description: "The program's plan is used up, so all its runs on this runner wait.",
      }),
      resetsAt: t.arg({ type: "DateTime", description: "Until when. Half an hour unless given." }),
    },
    resolve: (_, args, caller) => interruptRun(caller, args),
  }),
}));

builder.subscriptionField("runnerOffers", (t) =>
  t.field({
    type: RunnerOfferType,
    description: "With a runner's token: each run that it can claim. A run may be offered more than once.",
    subscribe: (_, __, caller) => watchRunnerOffers(caller),
    resolve: (offer) => offer,
  }),
);
