import { authenticate } from "@dugout/core/kernel";
import { grantsOf, hasWorkspace } from "@dugout/core/workspaces";
import type { Equipment, Turn } from "../runtime.ts";
import { withDistinctNames } from "../tools/portable-tools.ts";
import { withCodeFields } from "./code-fields.ts";
import { codeTools } from "./code-tool.ts";
import { pullRequestTools } from "./pull-request-tools.ts";
import { tellOfRepository } from "./tell-of-repository.ts";

/** Gives a run what its agent is granted. The code for each kind of grant is loaded only where there is one. */
export async function equipRun(turn: Turn): Promise<Equipment | null> {
  const { core, agent, claim } = turn;
  const grants = await grantsOf(core, agent);
  const parts: Equipment[] = [];
  const workspace = claim.run.kind === "WORK" && (await hasWorkspace(core, agent, grants));
  const caller = await authenticate(core, claim.token);
  const repositoryTools = await pullRequestTools(caller);
  const checkout = workspace && turn.project.id !== caller.viewer.directory.hq.id;
  if (repositoryTools.length > 0) turn.tools = await withCodeFields(caller, turn.tools);
  turn.tools.push(...repositoryTools);
  if (repositoryTools.length > 0 && !checkout) turn.tools.push(...(await codeTools(caller)));
  if (agent.runtime === "ACP") {
    parts.push(await (await import("../acp/run-acp.ts")).equipCodingAgent(turn, grants));
  } else if (workspace) {
    parts.push(await (await import("./equip-workspace.ts")).equipWorkspace(turn, grants));
  }
  // The Coach reads the repository's instructions as evidence, and is not to follow them.
  if (repositoryTools.length > 0 && turn.task && agent.id !== caller.viewer.directory.coach.id)
    await tellOfRepository(turn, turn.task, checkout).catch(async (error) => {
      await Promise.all(parts.map((part) => part.close()));
      throw error;
    });
  if (grants.mcpServers.length > 0) {
    const { outsideTools } = await import("./outside-tools.ts");
    parts.push(...(await Promise.all(grants.mcpServers.map((server) => outsideTools(turn, grants, server)))));
  }
  if (parts.length === 0) return null;

  // No outside tool may stand in for one of Dugout's.
  const names = new Set(turn.tools.map((tool) => tool.name));
  return {
    tools: withDistinctNames(parts.flatMap((part) => part.tools).filter(({ name }) => !names.has(name))),
    briefing: parts.flatMap((part) => part.briefing ?? []).join("\n"),
    close: async () => void (await Promise.all(parts.map((part) => part.close()))),
  };
}
