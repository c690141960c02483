import { type Core, type Directory, type Run, unseal } from "../kernel/index.ts";
import { grantsOf } from "./grants.ts";

/** The secrets and tokens that a run's agent is granted. An external agent is handed none, and so is spared the query. */
export async function grantedSecrets(core: Core, directory: Directory, run: Run): Promise<string[]> {
  const agent = directory.actor(run.agentId);
  if (agent.runtime === "EXTERNAL") return [];
  const { secrets, mcpServers } = await grantsOf(core, agent);
  return [...Object.values(secrets), ...mcpServers.map((server) => server.sealedToken)].flatMap((sealed) => {
    try {
      return sealed ? [unseal(core, sealed)] : [];
    } catch {
      return [];
    }
  });
}
