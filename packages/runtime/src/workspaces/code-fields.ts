import { type Caller, idsOf, visibleProjects } from "@dugout/core/kernel";
import { repositoriesOf } from "@dugout/core/workspaces";
import type { Tool } from "../tools/tool.ts";

const TASK_TOOLS = ["create_task", "update_task"];

/** Offers the fields of a task that are about code, each only to a caller who has that choice. */
export async function withCodeFields({ core, viewer }: Caller, tools: Tool[]): Promise<Tool[]> {
  const { run, directory, actor } = viewer;
  const repositories = await repositoriesOf(core, idsOf(visibleProjects(viewer)));
  const splits =
    !run || [directory.ceo.id, directory.captain(directory.project(run.projectId)).id].includes(actor.id);
  const several = repositories.some(({ id, projectId }) => id !== projectId);
  const fields = {
    ...(several && { repository: { type: "string" } }),
    ...(splits &&
      repositories.length > 0 && {
        onePullRequest: {
          type: "boolean",
          description: "Set before splitting a feature whose parts must ship together",
        },
      }),
  };
  return tools.map((tool) =>
    TASK_TOOLS.includes(tool.name)
      ? {
          ...tool,
          inputSchema: { ...tool.inputSchema, properties: { ...tool.inputSchema.properties, ...fields } },
        }
      : tool,
  );
}
