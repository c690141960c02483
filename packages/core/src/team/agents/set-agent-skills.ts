import { z } from "zod";
import { type Actor, line, projectOperation, quoted, reference, refuse } from "../../kernel/index.ts";
import {
  commitFiles,
  fileAt,
  parseInstructions,
  pendingOf,
  promptPath,
  readTexts,
  skillsOf,
  unknownSkills,
  withSkills,
} from "../../memory/index.ts";
import { findAgent, projectOfAgent } from "./find-agent.ts";

/** The choice is kept in the front matter of the agent's prompt.md, so it has a history and can be tried like any edit. */
export const setAgentSkills = projectOperation({
  input: z.object({ agent: reference, skills: z.array(line(800)).max(2000).nullish() }),
  project: ({ viewer }, input) => projectOfAgent(viewer.directory, findAgent(viewer, input.agent)),
  permit: "changeInstructions",
  async handle(draft, input): Promise<Actor> {
    const { core, project } = draft;
    const agent = findAgent(draft.viewer, input.agent);
    if (agent.retiredAt) refuse("CONFLICT", `@${agent.handle} is retired. Rehire it first.`);
    const { tip } = await pendingOf(draft);
    const skills = input.skills ? [...new Set(input.skills)] : null;
    const unknown = unknownSkills(await skillsOf(core, tip, project), skills ?? []);
    if (unknown.length > 0) {
      const names = unknown.slice(0, 20).map(quoted).join(", ");
      refuse("NOT_FOUND", `${project.key} has no skill or folder of skills named ${names}. Check the names.`);
    }
    const path = promptPath(project, agent);
    const [earlier = ""] = await readTexts(core, [fileAt(tip, path)]);
    const content = withSkills(earlier, skills);
    if (skills && (parseInstructions(content).skills?.length ?? 0) < skills.length)
      refuse(
        "TOO_LARGE",
        "That is too many names for one prompt.md. Put the skills in folders, and choose those.",
      );
    await commitFiles(draft, {
      files: [{ path, content }],
      message: `Choose the skills of @${agent.handle}`,
    });
    return agent;
  },
});
