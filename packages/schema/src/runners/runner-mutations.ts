import {
  giveAgentToRunner,
  pairRunner,
  revokeRunner,
  startServerRunner,
  takeAgentOffRunner,
  updateRunner,
} from "@dugout/core/runners";
import { AgentType } from "../agents/agent.ts";
import { asInput, builder } from "../builder.ts";
import { RunnerType } from "./runner.ts";

const GiveAgentInput = builder.inputType("GiveAgentInput", {
  fields: (t) => ({
    agent: t.id({ required: true }),
    runner: t.id({ required: true }),
    program: t.string({ required: true, description: "The id of one of the runner's programs." }),
    model: t.string({ description: "As the program names it. Without one, the program chooses." }),
  }),
});

const UpdateRunnerInput = builder.inputType("UpdateRunnerInput", {
  fields: (t) => ({
    runner: t.id({ required: true }),
    name: t.string(),
    offeredTo: t.stringList({ description: "The keys of all the projects whose admins may give it agents." }),
    liftLimits: t.boolean({
      description: "Tries its programs again now, without waiting for a usage limit to reset.",
    }),
  }),
});

const firstAgentsArgs = builder.args((t) => ({
  agents: t.idList({ description: "The agents that it starts with." }),
  program: t.string({ description: "The id of the program that runs them." }),
}));

builder.mutationFields((t) => ({
  pairRunner: t.field({
    type: RunnerType,
    description: "For a person in a browser: makes the waiting runner theirs. `answerPairing` declines it.",
    args: { code: t.arg.string({ required: true }), ...firstAgentsArgs },
    resolve: (_, args, caller) => pairRunner(caller, args),
  }),
  startServerRunner: t.field({
    type: RunnerType,
    description:
      "Where `serverMachine` is not null: has the server run a runner of yours, now and at each start.",
    args: firstAgentsArgs,
    resolve: (_, args, caller) => startServerRunner(caller, args),
  }),
  giveAgentToRunner: t.field({
    type: AgentType,
    description:
      "For an admin of the agent's project, on their own runner or one offered to the project. `updateAgent` with a `runtime` takes it off again.",
    args: { input: t.arg({ type: GiveAgentInput, required: true }) },
    resolve: (_, { input }, caller) => giveAgentToRunner(caller, input),
  }),
  takeAgentOffRunner: t.field({
    type: RunnerType,
    description: "For the runner's owner. The agent is paused until an admin chooses where it runs.",
    args: { runner: t.arg.id({ required: true }), agent: t.arg.id({ required: true }) },
    resolve: (_, args, caller) => takeAgentOffRunner(caller, args),
  }),
  updateRunner: t.field({
    type: RunnerType,
    description: "For its owner: renames a runner, offers it to projects, or lifts its usage limits.",
    args: { input: t.arg({ type: UpdateRunnerInput, required: true }) },
    resolve: (_, { input }, caller) => updateRunner(caller, asInput(input)),
  }),
  revokeRunner: t.boolean({
    description:
      "Ends a runner's token and its runs at once. Its agents wait until they are given another place.",
    args: { runner: t.arg.id({ required: true }) },
    resolve: (_, args, caller) => revokeRunner(caller, args),
  }),
}));
