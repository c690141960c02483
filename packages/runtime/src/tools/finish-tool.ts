import { type Caller, operation } from "@dugout/core/kernel";
import { finishRun } from "@dugout/core/runs";
import type { z } from "zod";
import { type BoardTool, operationTool } from "./operation-tool.ts";

export type Finishing = z.output<typeof finishRun.input>;
export type Finish = (caller: Caller, input: Finishing) => Promise<unknown>;

export function finishRunTool(finish: Finish): BoardTool {
  // A run that Dugout hosts brings its own `finish`, which takes the note for the agent's last reply.
  // Dugout cannot tell what an outside model has been shown, so that one is only advised.
  const more =
    finish === finishRun
      ? " Call it alone, once you have your other calls' results."
      : " With SUCCEEDED it counts as your last reply.";
  return operationTool({
    name: "finish_run",
    description: `Ends your turn. FAILED is retried later, so give the reason in \`note\`.${more}`,
    operation: operation(finishRun.input, finish),
    present: () => "Your run has ended.",
  });
}
