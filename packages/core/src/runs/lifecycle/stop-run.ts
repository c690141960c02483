import { z } from "zod";
import { callAssignee, isLive, isOpen, placeHold, postNotice } from "../../board/index.ts";
import { projectOperation, type Run, reference, refuse } from "../../kernel/index.ts";
import { findRun } from "../find-run.ts";
import { endRun } from "./end-run.ts";

export const stopRun = projectOperation({
  input: z.object({ run: reference }),
  project: async (caller, input) =>
    caller.viewer.directory.project((await findRun(caller, input.run)).projectId),
  permit: "steer",
  async handle(draft, input): Promise<Run> {
    const run = await draft.run(input.run);
    if (run.status === "CANCELLED") return run;
    if (!isLive(run))
      refuse("CONFLICT", `This run has already ended as ${run.status}. There is nothing to stop.`);
    const task = run.taskId ? await draft.task(run.taskId) : null;
    const holds = task !== null && isOpen(task) && run.kind === "WORK";
    const note = `@${draft.viewer.actor.handle} stopped @${draft.directory.actor(run.agentId).handle}'s run.`;
    // A run that never started has served none of its wakes, so the hold keeps them.
    await endRun(draft, run, { status: "CANCELLED", note, keepWakes: holds && run.status === "QUEUED" });
    if (holds && !task.hold) await placeHold(draft, task, "STOPPED", note);
    else if (task) postNotice(draft, task, note);
    // The stopped run may have been the one to answer a hand-back. The hold keeps this wake too.
    if (holds) await callAssignee(draft, task);
    return run;
  },
});
