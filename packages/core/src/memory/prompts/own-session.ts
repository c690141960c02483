// What a person's own coding agent is told of a team.
import { z } from "zod";
import {
  type Actor,
  type Caller,
  findProject,
  notFound,
  operation,
  type Project,
  reference,
} from "../../kernel/index.ts";
import { headOf } from "../files/snapshots.ts";
import { inert } from "../rules/rules-section.ts";
import { starterText } from "./starter-texts.ts";
import { listOf, rulesOf, systemPromptAt } from "./system-prompt.ts";

/** As Markdown: the whole team's rules, then each agent's. The same rules always give the same bytes. */
export const rulesText = operation(
  z.object({
    project: reference,
    agents: z.array(reference).max(100).nullish().describe("Handles. By default all"),
  }),
  async (caller, input): Promise<string> => {
    const { core, viewer } = caller;
    const project = findProject(viewer, input.project);
    const named = input.agents?.map((handle) => rosterAgent(caller, project, handle));
    const agents = viewer.directory
      .roster(project)
      .filter((agent) => !named || named.includes(agent))
      .sort((a, b) => (a.handle < b.handle ? -1 : 1));
    const memory = await headOf(core);
    const parts = await Promise.all(
      [null, ...agents].map(async (agent) => {
        const rules = await rulesOf(core, memory, project, agent);
        const heading = agent ? `### For the work of the ${agent.handle}` : "### For all work";
        return rules.length > 0 ? [heading, inert(listOf(rules))] : [];
      }),
    );
    const said = parts.flat();
    return [
      `## What the ${project.key} team has learned`,
      ...(said.length > 0 ? said : ["No rules yet."]),
    ].join("\n\n");
  },
);

/** An agent's system prompt, with words on the session in place of those on runs. */
export async function promptForSession(caller: Caller, key: string, handle: string): Promise<string> {
  const { core, viewer } = caller;
  const project = findProject(viewer, key);
  const agent = rosterAgent(caller, project, handle);
  const opening = await starterText(core, "own-session/agent.md");
  return systemPromptAt(core, await headOf(core), project, agent, "WORK", opening);
}

function rosterAgent({ viewer }: Caller, project: Project, handle: string): Actor {
  return (
    viewer.directory.rosterAgent(project, handle) ??
    notFound(`agent in ${project.key} with the handle`, handle)
  );
}
