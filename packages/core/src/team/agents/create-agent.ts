import { z } from "zod";
import {
  type Actor,
  addActor,
  findProject,
  line,
  newHandle,
  projectOperation,
  reference,
  refuse,
  requireFreeHandle,
  text,
  textLimits,
} from "../../kernel/index.ts";
import { promptPath } from "../../memory/index.ts";
import { commitRoster } from "./commit-roster.ts";
import { findManagerId } from "./find-agent.ts";

export const runtimeInput = z.enum(["MODEL", "ACP", "EXTERNAL"]);

export const createAgent = projectOperation({
  input: z.object({
    project: reference,
    handle: newHandle,
    name: line(textLimits.name),
    prompt: text(textLimits.instructions),
    manager: reference.nullish(),
    runtime: runtimeInput.nullish(),
  }),
  project: ({ viewer }, input) => findProject(viewer, input.project),
  permit: "administer",
  async handle(draft, { handle, name, prompt, manager, runtime }): Promise<Actor> {
    const { directory, project } = draft;
    if (project.id === directory.hq.id)
      refuse("BAD_INPUT", "HQ has only the CEO and the Coach. Hire into another project.");
    requireFreeHandle(draft, handle, project);
    const managerId = findManagerId(directory, project, manager ?? null);
    const agent = addActor(draft, {
      kind: "AGENT",
      projectId: project.id,
      handle,
      name,
      managerId,
      runtime: runtime ?? "MODEL",
    });
    const files = [{ path: promptPath(project, agent), content: prompt }];
    await commitRoster(draft, agent, { message: `Hire @${handle}`, joins: { handle, files } });
    return agent;
  },
});
