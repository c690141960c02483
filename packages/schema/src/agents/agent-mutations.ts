import { createAgent, rehireAgent, retireAgent, updateAgent } from "@dugout/core/team";
import { asInput, builder } from "../builder.ts";
import { AgentType, ReasoningEffortType, RuntimeType } from "./agent.ts";

const CreateAgentInput = builder.inputType("CreateAgentInput", {
  fields: (t) => ({
    project: t.string({ required: true }),
    handle: t.string({ required: true }),
    name: t.string({ required: true }),
    prompt: t.string({ required: true, description: "Its instructions." }),
    manager: t.string({ description: "A handle. The Captain unless given." }),
    runtime: t.field({ type: RuntimeType }),
  }),
});

const UpdateAgentInput = builder.inputType("UpdateAgentInput", {
  fields: (t) => ({
    agent: t.id({ required: true }),
    handle: t.string({ description: "Its folder in the memory moves along, with its history." }),
    name: t.string(),
    manager: t.string(),
    runtime: t.field({ type: RuntimeType }),
    credential: t.id(),
    model: t.string(),
    maxOutputTokens: t.int({ description: "From 2,000. Null brings the default back." }),
    reasoningEffort: t.field({ type: ReasoningEffortType }),
    command: t.stringList({ description: "For `ACP`: the program and its arguments." }),
    maxConcurrentRuns: t.int(),
    monthlyCostLimit: t.float({ description: "In US dollars. Null is no limit." }),
    paused: t.boolean(),
  }),
});

builder.mutationFields((t) => ({
  createAgent: t.field({
    type: AgentType,
    description: "Hires an agent into a project, and commits its instructions to the memory.",
    args: { input: t.arg({ type: CreateAgentInput, required: true }) },
    resolve: (_, { input }, caller) => createAgent(caller, input),
  }),
  updateAgent: t.field({
    type: AgentType,
    description: "Changes an agent's name, place in the team or runtime, or pauses it.",
    args: { input: t.arg({ type: UpdateAgentInput, required: true }) },
    resolve: (_, { input }, caller) => updateAgent(caller, asInput(input)),
  }),
  retireAgent: t.field({
    type: AgentType,
    description:
      "Stops its runs, revokes its tokens and gives its open tasks to `successor`, by default its manager.",
    args: { agent: t.arg.id({ required: true }), successor: t.arg.string() },
    resolve: (_, args, caller) => retireAgent(caller, args),
  }),
  rehireAgent: t.field({
    type: AgentType,
    description:
      "Brings a retired agent back with its instructions and rules. Give a `handle` if its own is taken.",
    args: { agent: t.arg.id({ required: true }), handle: t.arg.string() },
    resolve: (_, args, caller) => rehireAgent(caller, args),
  }),
}));
