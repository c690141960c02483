import { z } from "zod";
import { liveRunsOf, postNotice } from "../board/index.ts";
import {
  type Core,
  type Draft,
  operation,
  planLimitsOf,
  type Run,
  refuse,
  secondsAfter,
  type Task,
  text,
  textLimits,
  write,
  writeAs,
} from "../kernel/index.ts";
import { endRun, ownRun } from "../runs/index.ts";

/** A reset that is unknown, past or absurd must make neither a hot loop nor a wait without end. */
const LIMIT_SECONDS = { least: 60, unknown: 1800, most: 32 * 86_400 };

/** Ends a runner's run through no fault of its own: it costs no attempt, and another run serves its wakes. */
export async function interrupt(draft: Draft, run: Run, why: string, note: string = why): Promise<void> {
  if (run.status !== "RUNNING") return;
  await endRun(draft, run, { status: "CANCELLED", note, keepWakes: true });
  if (!run.taskId) return;
  const { handle } = draft.directory.actor(run.agentId);
  postNotice(
    draft,
    await draft.task(run.taskId),
    `@${handle}'s run was interrupted, which costs no attempt. ${why}`,
  );
}

/** Its lease has run out. */
export function loseRun(core: Core, { id, projectId }: Pick<Run, "id" | "projectId">): Promise<void> {
  return write(core, projectId, async (draft) =>
    interrupt(
      draft,
      await draft.run(id),
      "Its runner lost contact. The work goes on when the runner is back.",
    ),
  );
}

/** A running agent reads what is added to its task, so it must not outlast its owner's say. */
export async function stopUnvouchedRuns(draft: Draft, task: Task): Promise<void> {
  for (const run of await liveRunsOf(draft, task)) {
    const ownerId = draft.directory.runners.get(run.runnerId ?? "")?.ownerId;
    if (!ownerId || task.vouchedBy.includes(ownerId)) continue;
    const { handle } = draft.directory.actor(ownerId);
    await interrupt(draft, run, `It runs on @${handle}'s machine, and somebody else has added to the task.`);
  }
}

export const interruptRun = operation(
  z.object({
    note: text(textLimits.summary).nullish(),
    usageLimit: z.boolean().nullish(),
    resetsAt: z.date().nullish(),
  }),
  async (caller, { note, usageLimit, resetsAt }): Promise<Run> => {
    const { id, projectId, agentId, runnerId } = ownRun(caller.viewer);
    if (!runnerId) refuse("FORBIDDEN", "Only a run on a runner can be interrupted. End it with finishRun.");
    const project = caller.viewer.directory.project(projectId);
    // The limit comes first, in a write of its own, so that the run's successor is never offered.
    if (usageLimit)
      await writeAs(caller, "read", project, (draft) => noteLimit(draft, agentId, runnerId, resetsAt));
    return writeAs(caller, "read", project, async (draft) => {
      const run = await draft.run(id);
      const agent = draft.directory.actor(agentId);
      const absence = usageLimit && draft.directory.disconnection(agent);
      const why = absence ? `It ${absence}.` : "Its runner stopped it. It will run again.";
      await interrupt(draft, run, why, note?.trim() || why);
      return run;
    });
  },
);

function noteLimit(draft: Draft, agentId: string, runnerId: string, resetsAt: Date | null | undefined): void {
  const agent = draft.directory.actor(agentId);
  const runner = draft.directory.runnerOf(agent);
  if (runner?.id !== runnerId) return;
  const asked = resetsAt ? (resetsAt.getTime() - draft.now.getTime()) / 1000 : LIMIT_SECONDS.unknown;
  const until = secondsAfter(draft.now, Math.min(Math.max(asked, LIMIT_SECONDS.least), LIMIT_SECONDS.most));
  const limits = planLimitsOf(runner).set(agent.program as string, until.toISOString());
  draft.update("Runner", runner, { limits: Object.fromEntries(limits) });
}
