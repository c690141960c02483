import { type Caller, operation } from "@dugout/core/kernel";
import { finishRun, reportWork } from "@dugout/core/runs";
import { z } from "zod";
import { clip } from "../clip.ts";
import { type BoardTool, operationTool } from "./operation-tool.ts";

export type Finishing = z.output<typeof finishRun.input>;
export type Finish = (caller: Caller, input: Finishing) => Promise<unknown>;

const NOTE_CHARACTERS = 2000;

const { outcome, note } = finishRun.input.shape;
const input = z.object({ ...reportWork.input.shape, outcome: outcome.nullish(), note });

/** `editing` offers the task's fields. */
export function finishRunTool(finish: Finish, editing: boolean): BoardTool {
  // A run that Dugout hosts brings its own `finish`, which takes the note for the agent's last reply.
  // Dugout cannot tell what an outside model has been shown, so that one is only advised.
  const hosted = finish !== finishRun;
  const advice = hosted
    ? " Put it beside your last calls, unless you need their results."
    : " Call it alone, once you have your other calls' results.";
  return operationTool({
    name: "finish_run",
    description: `Ends your turn, and applies the rest to your task. FAILED is retried later; say why.${advice}`,
    operation: operation(input, async (caller, { outcome, note, comment, ...changes }) => {
      // The reason for another outcome is the run's, and a failure's notice quotes it. A question is asked in any case.
      const posts = (outcome ?? "SUCCEEDED") === "SUCCEEDED" || Boolean(changes.options?.length);
      await reportWork(caller, { ...changes, comment: posts ? comment : null });
      await finish(caller, {
        outcome: outcome ?? "SUCCEEDED",
        note: note || (comment && clip(comment, NOTE_CHARACTERS)),
      });
    }),
    // A field that is not listed is still taken. Models fill what is listed, and only a refusal calls for `version`.
    fields: {
      version: hosted || !editing ? null : "Only where a CONFLICT names it",
      ...(hosted && { note: null }),
      ...(!editing && { summary: null, status: null }),
    },
    present: () => "Your run has ended.",
  });
}
