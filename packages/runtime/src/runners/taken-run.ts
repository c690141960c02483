import { type Core, notFound, type Run, refuse, secondsAfter, stillHosts } from "@dugout/core/kernel";
import { type BranchWork, remoteOf, storedTask } from "@dugout/core/workspaces";
import { z } from "zod";

/** How long a runner that has lost an agent, or whose owner has lost their role, may still hand in the work of its last runs. */
const PARTING_SECONDS = 600;

export interface RunnerCall {
  core: Core;
  runnerId: string;
}

export const objectId = z.string().regex(/^[0-9a-f]{40}$/);
export const largeFileId = z.string().regex(/^[0-9a-f]{64}$/);
export const ofRun = z.object({ run: z.uuid() });

/** It may have ended: a run that was stopped or lost still has commits to hand in. */
export async function takenRun({ core, runnerId }: RunnerCall, id: string): Promise<Run> {
  const run = (await core.db.byIds("Run", [id])).get(id);
  if (run?.runnerId !== runnerId) notFound("run", id);
  if (!run.endedAt || core.clock.now() < secondsAfter(run.endedAt, PARTING_SECONDS)) return run;
  const directory = await core.directories.known();
  const agent = directory.actor(run.agentId);
  const runner = directory.runnerOf(agent);
  if (runner?.id !== runnerId) refuse("FORBIDDEN", "The run's agent is no longer on this runner.");
  if (!stillHosts(directory, runner, agent)) refuse("FORBIDDEN", "This runner's owner no longer has access.");
  return run;
}

export async function runningRun(call: RunnerCall, id: string): Promise<Run> {
  const run = await takenRun(call, id);
  return run.status === "RUNNING" ? run : refuse("CONFLICT", "The run has ended.");
}

/** Null for a run that has no checkout. */
export async function branchWorkOf(core: Core, run: Run): Promise<BranchWork | null> {
  if (run.kind !== "WORK" || !run.taskId) return null;
  const task = await storedTask(core, run.taskId);
  const remote = await remoteOf(core, task);
  return remote && { core, remote, task, run };
}
