import { z } from "zod";
import { addEntry, askAdmins, placeHold } from "../../board/index.ts";
import {
  type Draft,
  filledText,
  limitsOf,
  projectOperation,
  quoted,
  type Retrospective,
  reference,
  refuse,
  type Signal,
  textLimits,
} from "../../kernel/index.ts";
import { endRun } from "../../runs/index.ts";
import { coachRun } from "../reviews/submit-review.ts";
import { retrospectiveOfRun } from "./read-retrospectives.ts";
import { closeFailures } from "./run-retrospective.ts";

const finding = z.strictObject({
  signal: reference.describe("The id of a signal in the briefing"),
  body: filledText(textLimits.summary).describe(
    "For the admins, in Markdown: what you found and what you recommend",
  ),
});

export const submitRetrospective = projectOperation({
  input: z.strictObject({
    summary: filledText(textLimits.summary),
    findings: z
      .array(finding)
      .describe(
        "No more than the briefing allows, the most harmful first. Each holds its signal's task until an admin answers",
      ),
  }),
  project: ({ viewer }) => viewer.directory.project(coachRun(viewer, "RETROSPECTIVE").projectId),
  permit: "comment",
  async handle(draft, { summary, findings }): Promise<Retrospective> {
    const run = await draft.run(coachRun(draft.viewer, "RETROSPECTIVE").id);
    const { signals, ...retrospective } = await retrospectiveOfRun(draft.core, run);
    const limit = limitsOf(draft.project).findings;
    if (findings.length > limit)
      refuse("BAD_INPUT", `\`findings\` has more than ${limit}. Keep those that do most harm.`, { limit });
    for (const { signal: id, body } of findings) {
      const signal = signals.find((each) => each.id === id);
      if (!signal)
        refuse(
          "BAD_INPUT",
          `${quoted(id)} is no signal of this retrospective. Name one of ${signals.map(({ id }) => id).join(", ")}.`,
        );
      if (signal.commentId) refuse("BAD_INPUT", `Two findings name the signal ${id}. Make them one.`);
      await postFinding(draft, signal, body);
    }
    // A signal that was passed over for want of room has not been judged harmless, and comes again.
    if (findings.length < limit)
      for (const signal of signals) draft.update("Signal", signal, { settled: true });
    await closeFailures(draft);
    await endRun(draft, run, { status: "SUCCEEDED" });
    return draft.update("Retrospective", retrospective, { summary });
  },
});

/** The server states the figure itself, so the Coach cannot misquote it. Mentions in the text wake nobody. */
async function postFinding(draft: Draft, signal: Signal, body: string): Promise<void> {
  const task = await draft.task(signal.taskId);
  const text = `@admin A finding of the retrospective (${signal.figure}).\n\n${body}`;
  const comment = addEntry(draft, task, { kind: "COMMENT", body: text, mentions: ["admin"] });
  askAdmins(draft, task, comment, "FINDING");
  if (task.hold !== "RETROSPECTIVE" || task.heldFromId !== task.id)
    await placeHold(draft, task, "RETROSPECTIVE", "The Coach has a finding on this task.");
  draft.update("Signal", signal, { settled: true, commentId: comment.id });
}
