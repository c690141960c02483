import type { Actor } from "@dugout/core/kernel";
import type { Runtime } from "../runtime.ts";

export { equipRun as equip } from "../workspaces/equip.ts";

export async function runtimeFor(agent: Actor): Promise<Runtime> {
  if (agent.runtime === "ACP") return (await import("../acp/run-acp.ts")).runAcp;
  return (await import("../model/model-loop.ts")).runModel;
}
