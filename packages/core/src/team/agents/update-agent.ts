import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { renameActorInViews } from "../../board/index.ts";
import { ReasoningEffort } from "../../generated/prisma/enums.ts";
import {
  type Actor,
  type Draft,
  line,
  newHandle,
  notFound,
  permitGlobalAdmin,
  projectOperation,
  reference,
  refuse,
  requireFreeHandle,
  text,
  textLimits,
} from "../../kernel/index.ts";
import { pendingOf, reviewCoherence } from "../../memory/index.ts";
import { costLimitInput, reviewCostLimit } from "../../runs/index.ts";
import { commitRoster, copyFolder } from "./commit-roster.ts";
import { runtimeInput } from "./create-agent.ts";
import { findAgent, findManagerId, isBuiltIn, projectOfAgent } from "./find-agent.ts";

const DEFAULT_CONCURRENT_RUNS = 3;

export const updateAgent = projectOperation({
  input: z.object({
    agent: reference,
    handle: newHandle.optional(),
    name: line(textLimits.name).optional(),
    manager: reference.nullish(),
    runtime: runtimeInput.optional(),
    credential: reference.nullish(),
    model: text(200).trim().nullish(),
    maxOutputTokens: z.int().min(2000).max(1_000_000).nullish(),
    reasoningEffort: z.enum(ReasoningEffort).nullish(),
    command: z.array(text(4000)).max(100).nullish(),
    maxConcurrentRuns: z.int().min(1).max(1000).nullish(),
    monthlyCostLimit: costLimitInput,
    paused: z.boolean().optional(),
  }),
  project: ({ viewer }, input) => projectOfAgent(viewer.directory, findAgent(viewer, input.agent)),
  permit: "administer",
  async handle(draft, input): Promise<Actor> {
    const { directory, project, viewer } = draft;
    const agent = findAgent(viewer, input.agent);
    if (agent.retiredAt) refuse("CONFLICT", `@${agent.handle} is retired. Rehire it first.`);
    const {
      handle = agent.handle,
      credential: credentialId = agent.credentialId,
      name,
      runtime,
      paused,
    } = input;
    const command = input.command === undefined ? agent.command : (input.command ?? []);
    // What the server runs, and whose key pays, reach outside the project.
    if (credentialId !== agent.credentialId || !isDeepStrictEqual(command, agent.command))
      permitGlobalAdmin(viewer);
    if (credentialId !== null && !directory.credentials.has(credentialId))
      notFound("credential", credentialId);
    if (command[0]?.trim() === "")
      refuse("BAD_INPUT", "`command` begins with no program. Give its name first.");
    const leavesRunner = agent.runnerId !== null && runtime !== undefined;
    if (agent.runnerId && !leavesRunner && input.model !== undefined)
      refuse("BAD_INPUT", `@${agent.handle} is on a runner. Choose its model with giveAgentToRunner.`);

    const managerId =
      input.manager === undefined ? agent.managerId : findManagerId(directory, project, input.manager, agent);
    if (handle !== agent.handle) await rename(draft, agent, handle);
    if (managerId !== agent.managerId) {
      const manager = managerId ? directory.actor(managerId) : directory.captain(project);
      await reviewCoherence(draft, {
        words: `@${viewer.actor.handle} made @${manager.handle} the manager of @${handle}.`,
      });
    }
    const updated = draft.update("Actor", agent, {
      handle,
      name,
      managerId,
      runtime,
      credentialId,
      command,
      paused,
      model: input.model === "" ? null : input.model,
      // The model was named for the runner's program.
      ...(leavesRunner && { runnerId: null, program: null, model: input.model || null }),
      maxConcurrentRuns: input.maxConcurrentRuns === null ? DEFAULT_CONCURRENT_RUNS : input.maxConcurrentRuns,
      maxOutputTokens: input.maxOutputTokens,
      reasoningEffort: input.reasoningEffort,
      monthlyCostLimit: input.monthlyCostLimit,
    });
    return reviewCostLimit(draft, updated);
  },
});

async function rename(draft: Draft, agent: Actor, handle: string): Promise<void> {
  if (isBuiltIn(draft.directory, agent))
    refuse("BAD_INPUT", `@${agent.handle} keeps its handle. Change its name instead.`);
  requireFreeHandle(draft, handle, draft.project);
  await renameActorInViews(draft, agent, handle);
  const files = await copyFolder(draft, (await pendingOf(draft)).tip, agent, handle);
  await commitRoster(draft, agent, {
    message: `Rename @${agent.handle} to @${handle}`,
    leaves: true,
    joins: { handle, files },
  });
}
