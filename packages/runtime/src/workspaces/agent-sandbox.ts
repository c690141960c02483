import type { Server } from "node:http";
import { type Grants, gitIdentity, parseHost, tellThread } from "@dugout/core/workspaces";
import type { Turn } from "../runtime.ts";
import type { Folders } from "../sandbox/confinement.ts";
import { Sandbox } from "../sandbox/sandbox.ts";
import { localMachine, secretsOf } from "./local-machine.ts";
import { committingAs, UNATTENDED } from "./variables.ts";

const REFUSED_HOSTS_TOLD = 5;

/** A sandbox with the agent's hosts, secrets and name. It ends with the run. */
export async function openAgentSandbox(
  turn: Turn,
  grants: Grants,
  folders: Folders,
  door?: Server,
): Promise<Sandbox> {
  const { core, agent } = turn;
  const secrets = secretsOf(core, grants);
  const refused = new Set<string>();
  const sandbox = await Sandbox.open((await localMachine(core)).sandboxes, {
    folders,
    door,
    hosts: grants.hosts.flatMap((host) => parseHost(host) ?? []),
    downloadOnly: grants.downloadOnlyHosts,
    env: {
      ...UNATTENDED,
      ...committingAs(gitIdentity(agent)),
      ...secrets,
    },
    onBreach: turn.fail,
    onRefusal(host, words) {
      if (refused.size === REFUSED_HOSTS_TOLD || refused.has(host)) return;
      refused.add(host);
      // A host's name arrives in lower case, and is the agent's to choose.
      const shown = Object.values(secrets).reduce(
        (text, secret) => text.replaceAll(secret.toLowerCase(), "[secret]"),
        words,
      );
      void tell(turn, `@${agent.handle} was refused a connection. ${shown}`);
    },
  });
  const close = (): unknown =>
    sandbox.close().catch((err) => core.log.warn({ err }, "a sandbox did not close"));
  if (turn.signal.aborted) close();
  else turn.signal.addEventListener("abort", close, { once: true });
  return sandbox;
}

/** Puts a fault in the run's log and on its task's thread. */
export async function tell({ core, task, reporter }: Turn, text: string): Promise<void> {
  reporter.log(text);
  if (!task) return;
  await tellThread(core, task, reporter.masked(text)).catch((err) => core.log.warn({ err }, "lost a notice"));
}
