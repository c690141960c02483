import { z } from "zod";
import {
  findProject,
  idsOf,
  line,
  markRevoked,
  operation,
  permit,
  type Runner,
  reference,
  refuse,
  textLimits,
  write,
} from "../kernel/index.ts";
import { agentsOn, findOwnRunner, findRunner, mayRevoke } from "./runner.ts";

export const updateRunner = operation(
  z.object({
    runner: reference,
    name: line(textLimits.name).optional(),
    offeredTo: z.array(reference).max(200).optional(),
    liftLimits: z.boolean().nullish(),
  }),
  (caller, { runner: id, name, offeredTo, liftLimits }) =>
    write(caller, caller.viewer.directory.hq.id, (draft): Runner => {
      const runner = findOwnRunner(caller.viewer, id);
      const projects = offeredTo?.map((key) => findProject(caller.viewer, key));
      for (const project of projects ?? [])
        if (!runner.projectIds.includes(project.id)) permit(caller.viewer, "steer", project);
      return draft.update("Runner", runner, {
        name,
        projectIds: projects && [...new Set(idsOf(projects))],
        ...(liftLimits && { limits: {} }),
      });
    }),
);

/** An owner can always have an agent off their machine, also where they are no admin of its project. */
export const takeAgentOffRunner = operation(
  z.object({ runner: reference, agent: reference }),
  (caller, input) =>
    write(caller, caller.viewer.directory.hq.id, (draft): Runner => {
      const runner = findOwnRunner(caller.viewer, input.runner);
      const agent = agentsOn(draft.directory, runner).find(({ id }) => id === input.agent);
      if (!agent) refuse("NOT_FOUND", "This runner has no agent with that id.");
      // Paused, so that nothing takes its runs, and no credential pays for them, before an admin has chosen.
      draft.update("Actor", agent, {
        runtime: "MODEL",
        runnerId: null,
        program: null,
        model: null,
        paused: true,
      });
      return runner;
    }),
);

export const revokeRunner = operation(z.object({ runner: reference }), (caller, input) =>
  write(caller, caller.viewer.directory.hq.id, (draft): boolean => {
    const runner = findRunner(caller.viewer, input.runner);
    if (!mayRevoke(caller.viewer, runner))
      refuse("FORBIDDEN", "Only its owner or a global admin may revoke a runner. Ask one.");
    markRevoked(draft, runner);
    return true;
  }),
);
