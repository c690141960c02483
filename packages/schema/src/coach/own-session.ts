import { submitCorrection } from "@dugout/core/coach";
import { rulesText } from "@dugout/core/memory";
import { builder } from "../builder.ts";
import { inputFrom } from "../derived-inputs.ts";
import { TaskType } from "../tasks/task.ts";

const SubmitCorrectionInput = inputFrom("SubmitCorrectionInput", submitCorrection.input);

builder.mutationField("submitCorrection", (t) =>
  t.field({
    type: TaskType,
    description:
      "Hands the Coach a correction that a person made outside Dugout. The answer is the finished task on which it is reviewed.",
    args: { input: t.arg({ type: SubmitCorrectionInput, required: true }) },
    resolve: (_, { input }, caller) => submitCorrection(caller, input),
  }),
);

builder.queryField("rulesText", (t) =>
  t.string({
    description: "A project's learned rules as Markdown, for a person's own coding agent.",
    args: {
      project: t.arg.string({ required: true }),
      agents: t.arg.stringList({ description: "Beside the whole team's, only these agents' rules." }),
    },
    resolve: (_, args, caller) => rulesText(caller, args),
  }),
);
