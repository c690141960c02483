import { DateTime } from "luxon";
import type { Draft } from "../draft/draft.ts";
import type { Actor, Runner } from "../store/rows.ts";
import type { Directory } from "./directory.ts";

/** A coding agent that a runner has found on its machine. */
export type Program = {
  id: string;
  name: string;
  version: string | null;
  /** Why it cannot run there, with the fix. */
  problem: string | null;
};

export function programsOf(runner: Pick<Runner, "programs">): Program[] {
  return runner.programs as Program[];
}

/** By program, as ISO 8601. The sweep takes out those that have passed. */
export function planLimitsOf(runner: Pick<Runner, "limits">): Map<string, string> {
  return new Map(Object.entries(runner.limits as Record<string, string>));
}

/** A runner sees what its agent sees. Only global admins have a role in HQ, whose agents see every project. */
export function mayHost(directory: Directory, owner: Actor, agent: Actor): boolean {
  const role = directory.roleOf(owner, agent.projectId as string);
  return role === "MEMBER" || role === "ADMIN";
}

/** Why the runner can take none of the agent's runs, in words that follow the agent's handle. */
export function runnerDisconnection(directory: Directory, agent: Actor, runner: Runner): string | null {
  const owner = directory.actor(runner.ownerId);
  const place = `@${owner.handle}'s runner “${runner.name}”`;
  if (runner.revokedAt) return `is on ${place}, which was revoked`;
  if (!mayHost(directory, owner, agent)) return `is on ${place}, whose owner no longer has access`;
  if (!runner.online) return `is on ${place}, which is offline`;
  const program = programsOf(runner).find(({ id }) => id === agent.program);
  if (!program) return `needs the program ${agent.program}, which ${place} no longer has`;
  if (program.problem) return `needs ${program.name}, which cannot run on ${place}`;
  const resetsAt = planLimitsOf(runner).get(program.id);
  if (!resetsAt) return null;
  const zone = directory.project(agent.projectId as string).timeZone;
  const time = DateTime.fromISO(resetsAt, { zone, locale: "en" }).toFormat("ccc d LLL, HH:mm");
  return `has reached the usage limit of ${program.name} on ${place}, and goes on at ${time} (${zone})`;
}

/** Whether the runner could ever take the agent's runs again, as things stand. */
export function stillHosts(directory: Directory, runner: Runner, agent: Actor): boolean {
  return !runner.revokedAt && mayHost(directory, directory.actor(runner.ownerId), agent);
}

export function markRevoked(draft: Draft, runner: Runner): void {
  draft.update("Runner", runner, { revokedAt: draft.now, online: false, session: null, sealedToken: null });
}
