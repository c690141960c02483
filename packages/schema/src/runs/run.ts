import { liveRunSelection, type WakeReason, wakeReasons } from "@dugout/core/board";
import { RunKind } from "@dugout/core/enums";
import { may, type Run, type RunStatus } from "@dugout/core/kernel";
import { findRun, listTaskRuns, triggersOfEach, type WokenRun, watchRunEnd } from "@dugout/core/runs";
import { AgentType } from "../agents/agent.ts";
import { builder } from "../builder.ts";
import { connection, forwardArgs } from "../connections.ts";
import { batched, loadActor, loadRow, pageOfEach, rowLoader } from "../loaders.ts";
import { ProjectType } from "../projects/project.ts";
import { TaskType } from "../tasks/task.ts";
import { CommentType } from "../threads/thread.ts";
import { loadQueueReason, loadQueueText, QueueReasonType } from "./run-state.ts";

const WakeReasonType = builder.enumType("WakeReason", { values: wakeReasons });
export const RunStatusType = builder.enumType("RunStatus", {
  values: ["QUEUED", "RUNNING", "SUCCEEDED", "NOTHING_TO_DO", "FAILED", "CANCELLED"] as const,
});

export const RunKindType = builder.enumType(RunKind, { name: "RunKind" });

const loadTriggers = batched(({ core }, runs: readonly WokenRun[]) => triggersOfEach(core, runs));
const loadBriefing = rowLoader("Briefing");

export const RunType = builder.prismaObject("Run", {
  select: { id: true, projectId: true, taskId: true, agentId: true },
  fields: (t) => ({
    id: t.exposeID("id"),
    agent: t.field({ type: AgentType, resolve: (run, _, context) => loadActor(context, run.agentId) }),
    project: t.field({
      type: ProjectType,
      resolve: (run, _, { viewer }) => viewer.directory.project(run.projectId),
    }),
    task: t.relation("task", {
      nullable: true,
      resolve: (query, { taskId }, _, context) => (taskId ? loadRow(context, "Task", taskId, query) : null),
    }),
    status: t.field({
      select: { status: true },
      type: RunStatusType,
      resolve: (run) => run.status as Exclude<RunStatus, "WAITING">,
    }),
    queueReason: t.field({
      select: liveRunSelection.select,
      type: QueueReasonType,
      nullable: true,
      resolve: (run, _, context) => loadQueueReason(context, run),
    }),
    queueReasonText: t.string({
      select: liveRunSelection.select,
      nullable: true,
      resolve: (run, _, context) => loadQueueText(context, run),
    }),
    reasons: t.field({
      select: { reasons: true },
      type: [WakeReasonType],
      resolve: (run) => run.reasons as WakeReason[],
    }),
    triggers: t.field({
      select: { reasons: true, wokenFrom: true, wokenTo: true },
      type: [CommentType],
      description: "The comments that woke it; of more than 200, the newest.",
      resolve: (run, _, context) => loadTriggers(context, run),
    }),
    briefing: t.string({
      select: { kind: true, startedAt: true },
      nullable: true,
      description:
        "What it was told of its task. Null before it starts. The Coach's may quote HQ's prompts, and is for those who can see HQ.",
      async resolve(run, _, context) {
        const { viewer } = context;
        if (run.kind !== "WORK" && !may(viewer, "read", viewer.directory.hq.id)) return null;
        return run.startedAt && (await loadBriefing(context, run.id))?.text;
      },
    }),
    kind: t.expose("kind", { type: RunKindType }),
    attempt: t.exposeInt("attempt", { description: "1, or more for a retry." }),
    model: t.exposeString("model", { nullable: true }),
    inputTokens: t.exposeFloat("inputTokens", {
      description: "Without those read from the provider's cache.",
    }),
    cachedTokens: t.exposeFloat("cachedTokens"),
    outputTokens: t.exposeFloat("outputTokens"),
    tokensEstimated: t.exposeBoolean("tokensEstimated", {
      description: "The provider gave no counts for some request, so its tokens were estimated.",
    }),
    cost: t.exposeFloat("cost", {
      nullable: true,
      description: "In US dollars, where the model's price is known.",
    }),
    note: t.exposeString("note", { nullable: true }),
    error: t.exposeString("error", { nullable: true }),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
    startedAt: t.expose("startedAt", { type: "DateTime", nullable: true }),
    endedAt: t.expose("endedAt", { type: "DateTime", nullable: true }),
  }),
});

export const RunConnection = connection("Run", RunType);

builder.prismaObjectField(TaskType, "runs", (t) =>
  t.field({
    type: RunConnection,
    description: "Newest first.",
    args: forwardArgs,
    resolve: pageOfEach(listTaskRuns),
  }),
);

builder.queryField("run", (t) =>
  t.prismaField({
    type: RunType,
    args: { id: t.arg.id({ required: true }) },
    resolve: (query, _, { id }, caller) => findRun(caller, id, query),
  }),
);

builder.subscriptionField("runEnded", (t) =>
  t.field({
    type: RunType,
    description: "The run, once, as soon as it has ended.",
    args: { run: t.arg.id({ required: true }) },
    subscribe: (_, { run }, caller) => watchRunEnd(caller, run),
    resolve: (run: Run) => run,
  }),
);
