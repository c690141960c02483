import { z } from "zod";
import { projectOperation, type Run, text, textLimits } from "../../kernel/index.ts";
import { ownRun } from "../find-run.ts";
import { type Ending, endRun } from "./end-run.ts";

const outcomes = z.enum(["SUCCEEDED", "NOTHING_TO_DO", "FAILED"]);

export const finishRun = projectOperation({
  input: z.object({ outcome: outcomes, note: text(textLimits.summary).nullish() }),
  project: ({ viewer }) => viewer.directory.project(ownRun(viewer).projectId),
  permit: "read",
  async handle(draft, { outcome, note }): Promise<Run> {
    const run = await draft.run(ownRun(draft.viewer).id);
    await endRun(draft, run, endingOf(run, outcome, note));
    return run;
  },
});

function endingOf(run: Run, outcome: z.infer<typeof outcomes>, note: string | null | undefined): Ending {
  if (outcome === "FAILED")
    return { status: "FAILED", failure: "attempt", error: note?.trim() || "The agent gave no reason." };
  // Submitting ends the Coach's review or retrospective, so one that gets here has submitted nothing.
  if (run.kind !== "WORK")
    return { status: "FAILED", failure: "attempt", error: "It ended without submitting." };
  return { status: outcome, note };
}
