import type { Replay } from "@dugout/core/kernel";
import { findReplay, readReplayLog, type Work, type Written } from "@dugout/core/trials";
import { builder } from "../builder.ts";
import { LogLineType } from "../runs/run-log.ts";

const ReplayKindType = builder.enumType("ReplayKind", {
  values: {
    REPLAY: { description: "The agent works again." },
    ORIGINAL: { description: "The case's check is made on the work that went wrong." },
    ACCEPTED: { description: "The case's check is made on the work with which the task was finished." },
  },
});
const ReplayStatusType = builder.enumType("ReplayStatus", {
  values: {
    QUEUED: {
      description: "It waits for a worker, a place on its credential, the budget or its case's checks.",
    },
    RUNNING: { description: "The agent or the check is at work." },
    ENDED: { description: "It has an outcome." },
    STOPPED: { description: "It was called off, and has no outcome." },
  },
});
const ReplayOutcomeType = builder.enumType("ReplayOutcome", {
  values: {
    PASSED: { description: "The work meets the case's command and criterion." },
    FAILED: { description: "It does not." },
    UNDECIDED: {
      description: "An outage, a broken case, a command that hung, or a judge that made no sense.",
    },
  },
});

const RecordedWriteType = builder.objectRef<Written>("RecordedWrite").implement({
  description:
    "Something that the agent wrote on the board or in the memory. In a replay it was not applied.",
  fields: (t) => ({ title: t.exposeString("title"), text: t.exposeString("text") }),
});

export const ReplayType = builder.objectRef<Replay>("Replay").implement({
  description: "One check of a case on one piece of work.",
  fields: (t) => ({
    id: t.exposeID("id"),
    kind: t.expose("kind", { type: ReplayKindType }),
    caseId: t.exposeID("caseId"),
    criterion: t.exposeString("criterion", { nullable: true, description: "As the case had it then." }),
    command: t.exposeString("command", { nullable: true }),
    arm: t.exposeString("arm", { nullable: true }),
    status: t.expose("status", { type: ReplayStatusType }),
    outcome: t.expose("outcome", {
      type: ReplayOutcomeType,
      nullable: true,
      description: "Null unless it has ENDED.",
    }),
    reason: t.exposeString("reason", { nullable: true }),
    model: t.exposeString("model", { nullable: true, description: "The agent's." }),
    tokens: t.exposeFloat("tokens", { description: "The agent's, as a budget counts them." }),
    judgeTokens: t.exposeFloat("judgeTokens"),
    cost: t.exposeFloat("cost", {
      nullable: true,
      description: "Of both, in US dollars, where the price is known.",
    }),
    writes: t.field({
      type: [RecordedWriteType],
      resolve: ({ work }) => (work as Work | null)?.writes ?? [],
    }),
    diff: t.string({
      nullable: true,
      description: "The task's branch against its base, as the work left it. Null without code.",
      resolve: ({ work }) => (work as Work | null)?.diff,
    }),
    commandOutput: t.exposeString("commandOutput", { nullable: true }),
    log: t.field({
      type: [LogLineType],
      description: "Up to 200 lines, oldest first. Empty where you may not read the log of its run.",
      args: { first: t.arg.int(), after: t.arg.int() },
      resolve: (replay, args, caller) => readReplayLog(caller, replay, args),
    }),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
    startedAt: t.expose("startedAt", { type: "DateTime", nullable: true }),
    endedAt: t.expose("endedAt", { type: "DateTime", nullable: true }),
  }),
});

builder.queryField("replay", (t) =>
  t.field({
    type: ReplayType,
    args: { id: t.arg.id({ required: true }) },
    resolve: (_, { id }, caller) => findReplay(caller, id),
  }),
);
