// For a person's own coding agent. No run is offered these.
import { taskKey } from "@dugout/core/board";
import { submitCorrection } from "@dugout/core/coach";
import { rulesText } from "@dugout/core/memory";
import { type BoardTool, operationTool } from "./operation-tool.ts";

export const readRulesTool: BoardTool = operationTool({
  name: "read_rules",
  description: "The rules that a project's team has learned from corrections. Follow them in its work.",
  readOnly: true,
  operation: rulesText,
  // A result that starts with a second-level heading would be taken for one with marked sections.
  present: (text) => text.replace(/^## /, "# "),
});

export const submitCorrectionTool: BoardTool = operationTool({
  name: "submit_correction",
  description:
    "Hands the Coach a correction that the person gave you, to be reviewed for a rule. Only when the person asks or agrees.",
  operation: submitCorrection,
  fields: {
    correction: "The person's own words, unchanged",
    context: "The code, command or text that they corrected, without secrets. The whole project can read it",
    agent: "The handle of the agent who does such work",
    title: "A few words that name it on the board",
  },
  present: (task, { viewer }) =>
    `Handed in as ${taskKey(viewer.directory, task)}. It is no rule yet: the Coach will answer on that thread, and in the person's inbox.`,
});
