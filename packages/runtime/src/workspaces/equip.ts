import { authenticate } from "@dugout/core/kernel";
import { grantsOf, hasWorkspace } from "@dugout/core/workspaces";
import type { Equipment, Turn } from "../runtime.ts";
import { withDistinctNames } from "../tools/portable-tools.ts";
import { pullRequestTools } from "./pull-request-tools.ts";

/** Gives a run what its agent is granted. The code for each kind of grant is loaded only where there is one. */
export async function equipRun(turn: Turn): Promise<Equipment | null> {
  const { core, agent, claim } = turn;
  const grants = await grantsOf(core, agent);
  const parts: Equipment[] = [];
  const workspace = claim.run.kind === "WORK" && (await hasWorkspace(core, agent, grants));
  turn.tools.push(...(await pullRequestTools(await authenticate(core, claim.token))));
  if (agent.runtime === "ACP") {
    parts.push(await (await import("../acp/run-acp.ts")).equipCodingAgent(turn, grants));
  } else if (workspace) {
    parts.push(await (await import("./equip-workspace.ts")).equipWorkspace(turn, grants));
  }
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
