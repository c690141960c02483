import type { Draft } from "../kernel/index.ts";
import { isOwner } from "./runner.ts";

/**
 * Without a credential a new agent could not run at all. So it joins its Captain, or else the CEO, on their runner,
 * if the one who hires it owns that.
 */
export function placeNewAgents(draft: Draft): void {
  const { directory, viewer, effects } = draft;
  if (!viewer || directory.runners.size === 0 || directory.credentials.size > 0 || !effects.touches("Actor"))
    return;
  for (const agent of draft.findAdded("Actor", { runtime: "MODEL" })) {
    const project = directory.projects.get(agent.projectId as string);
    const like = project ? directory.captain(project) : directory.ceo;
    const runner = directory.runnerOf(like);
    if (!runner || runner.revokedAt || !isOwner(viewer, runner)) continue;
    draft.update("Actor", agent, {
      runtime: "EXTERNAL",
      runnerId: runner.id,
      program: like.program,
      model: like.model,
    });
  }
}
