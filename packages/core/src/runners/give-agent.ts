import { z } from "zod";
import {
  type Actor,
  type CallerDraft,
  mayHost,
  permit,
  programsOf,
  projectOperation,
  type Runner,
  reference,
  refuse,
} from "../kernel/index.ts";
import { findAgent, programId, projectOfAgent } from "../team/index.ts";
import { findRunner, isOwner } from "./runner.ts";

/** It becomes an argument of a program on somebody's machine, so it can never be read as a flag. */
const modelName = z
  .string()
  .trim()
  .max(200)
  .regex(/^(\w[\w.:/@[\]-]*)?$/, "must be a model's name, such as sonnet or gpt-5");

export const giveAgentToRunner = projectOperation({
  input: z.object({ agent: reference, runner: reference, program: programId, model: modelName.nullish() }),
  project: ({ viewer }, input) => projectOfAgent(viewer.directory, findAgent(viewer, input.agent)),
  permit: "administer",
  handle: (draft, { agent, runner, ...choice }): Actor =>
    giveAgent(draft, findAgent(draft.viewer, agent), findRunner(draft.viewer, runner), choice),
});

/** It takes the say of both sides: an admin of the agent's project, and the runner's owner. */
export function giveAgent(
  draft: CallerDraft,
  agent: Actor,
  runner: Runner,
  { program, model }: { program: string; model?: string | null | undefined },
): Actor {
  const { viewer, directory } = draft;
  const project = projectOfAgent(directory, agent);
  const owner = directory.actor(runner.ownerId);
  permit(viewer, "administer", project);
  if (agent.retiredAt) refuse("CONFLICT", `@${agent.handle} is retired. Rehire it first.`);
  if (!isOwner(viewer, runner) && !runner.projectIds.includes(project.id)) {
    refuse(
      "FORBIDDEN",
      `This runner is on @${owner.handle}'s machine. Ask them to offer it to ${project.key} on the Runners page.`,
    );
  }
  if (!mayHost(directory, owner, agent)) {
    const needed = project === directory.hq ? "a global admin" : `a member of ${project.key}`;
    refuse(
      "FORBIDDEN",
      `A runner sees what its agents see, so only that of ${needed} can take @${agent.handle}.`,
    );
  }
  const ids = programsOf(runner).map(({ id }) => id);
  if (!ids.includes(program)) {
    const choice = ids.length > 0 ? `Choose one of: ${ids.join(", ")}.` : "It has found none.";
    refuse("BAD_INPUT", `This runner has no program ${program}. ${choice}`, { field: "program" });
  }
  return draft.update("Actor", agent, {
    runtime: "EXTERNAL",
    runnerId: runner.id,
    program,
    model: model || null,
  });
}
