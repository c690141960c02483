import {
  type Actor,
  type Core,
  type Directory,
  type Draft,
  type Grant,
  type Run,
  unseal,
} from "../kernel/index.ts";
import { defaultHosts } from "./hosts.ts";
import { machineOf } from "./machine.ts";

/** Reached at `url` by the server, or started from `command` in a sandbox of its own. */
export type McpServer = {
  name: string;
  url: string | null;
  command: string[];
  /** Sent to `url` as a bearer token. */
  sealedToken: string | null;
};

export type Grants = Omit<Grant, "secrets" | "mcpServers"> & {
  secrets: Record<string, string>;
  mcpServers: McpServer[];
};

export function noGrants(agentId: string): Grants {
  return {
    id: agentId,
    workspace: false,
    hosts: defaultHosts,
    downloadOnlyHosts: defaultHosts,
    secrets: {},
    mcpServers: [],
    inTrials: false,
  };
}

export async function storedGrants(
  core: Core,
  agentIds: readonly string[],
): Promise<Map<string | null, Grants>> {
  return (await core.db.byIds("Grant", agentIds)) as Map<string | null, Grants>;
}

export async function grantsOf(core: Core, agent: Actor): Promise<Grants> {
  return (await storedGrants(core, [agent.id])).get(agent.id) ?? noGrants(agent.id);
}

/** A coding agent cannot run without a workspace, and only a global admin can give it its command. */
export async function hasWorkspace(core: Core, agent: Actor, grants: Grants): Promise<boolean> {
  if (agent.runtime === "ACP") return true;
  return grants.workspace ?? (await (await machineOf(core)).sandboxProblem()) === null;
}

/** For the agents of a new project whose template says so. */
export function grantStarterWorkspace(draft: Draft, agent: Actor): void {
  draft.insert("Grant", { ...noGrants(agent.id), workspace: null });
}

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
