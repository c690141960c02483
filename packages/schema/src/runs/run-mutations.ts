import { runNow } from "@dugout/core/board";
import {
  type Claim,
  claimReview,
  claimRun,
  finishRun,
  reportRun,
  startRun,
  stopRun,
  watchAssignedRuns,
} from "@dugout/core/runs";
import { builder } from "../builder.ts";
import { TaskType } from "../tasks/task.ts";
import { RunType } from "./run.ts";
import "./project-runs.ts";
import "./run-log.ts";

const RunOutcome = builder.enumType("RunOutcome", {
  values: ["SUCCEEDED", "NOTHING_TO_DO", "FAILED"] as const,
});

const ClaimType = builder.objectRef<Claim>("Claim").implement({
  fields: (t) => ({
    run: t.expose("run", { type: RunType }),
    token: t.exposeString("token", { description: "The run token. It dies with the run." }),
    leaseSeconds: t.exposeInt("leaseSeconds"),
    systemPrompt: t.exposeString("systemPrompt"),
    briefing: t.exposeString("briefing"),
  }),
});

const ReportRunInput = builder.inputType("ReportRunInput", {
  description: "Counts are of what was used since the last report.",
  fields: (t) => ({
    number: t.int({ description: "Counts your reports from 1, so that one that is sent again counts once." }),
    log: t.stringList(),
    inputTokens: t.int(),
    cachedTokens: t.int(),
    outputTokens: t.int(),
    cost: t.float(),
  }),
});

builder.mutationFields((t) => ({
  runNow: t.field({
    type: TaskType,
    description: "Wakes the task's assignee, or its interrupted reviewer, and releases its hold.",
    args: { task: t.arg.id({ required: true }) },
    resolve: (_, args, caller) => runNow(caller, args),
  }),
  stopRun: t.field({
    type: RunType,
    description: "Stops a queued or running run. A task that it worked on goes on hold.",
    args: { run: t.arg.id({ required: true }) },
    resolve: (_, args, caller) => stopRun(caller, args),
  }),
  claimRun: t.field({
    type: ClaimType,
    description: "With the agent's token. Repeated with the same key, it answers again with a new token.",
    args: { run: t.arg.id({ required: true }), idempotencyKey: t.arg.string() },
    resolve: (_, args, caller) => claimRun(caller, args),
  }),
  claimReview: t.field({
    type: ClaimType,
    description:
      "For global admins: takes the review that waits on this task, to submit it in the Coach's place.",
    args: {
      task: t.arg.id({ required: true }),
      secondReader: t.arg.boolean({
        defaultValue: true,
        description: "False where you vouch for the changes yourself, so that no model reads them.",
      }),
    },
    resolve: (_, args, caller) => claimReview(caller, args),
  }),
  startRun: t.field({
    type: ClaimType,
    description: "With the agent's token: a run that nothing woke.",
    args: { task: t.arg.id({ required: true }), idempotencyKey: t.arg.string() },
    resolve: (_, args, caller) => startRun(caller, args),
  }),
  reportRun: t.field({
    type: RunType,
    description:
      "With the run token. Renews the lease. If the answer is not RUNNING, a limit has ended the run.",
    args: { input: t.arg({ type: ReportRunInput, required: true }) },
    resolve: (_, { input }, caller) => reportRun(caller, input),
  }),
  finishRun: t.field({
    type: RunType,
    description: "With the run token.",
    args: { outcome: t.arg({ type: RunOutcome, required: true }), note: t.arg.string() },
    resolve: (_, args, caller) => finishRun(caller, args),
  }),
}));

builder.subscriptionField("assignedRuns", (t) =>
  t.field({
    type: RunType,
    description:
      "With an agent's token: each of its runs that can be claimed. A run may be offered more than once.",
    subscribe: (_, __, caller) => watchAssignedRuns(caller),
    resolve: (run) => run,
  }),
);
