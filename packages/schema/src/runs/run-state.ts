import {
  holdText,
  type LiveRun,
  liveRunSelection,
  lockTexts,
  type RunState,
  runState,
  waitingOnText,
} from "@dugout/core/board";
import { type QueueReason, queueReasons, queueTexts, watchRunState } from "@dugout/core/runs";
import { AgentType } from "../agents/agent.ts";
import { builder, type Context } from "../builder.ts";
import { batched, loadActor } from "../loaders.ts";
import { reviewerColumns, TaskType, waitColumns } from "../tasks/task.ts";
import { withWaits } from "../tasks/with-waits.ts";

export const QueueReasonType = builder.enumType("QueueReason", {
  values: Object.keys(queueTexts) as QueueReason[],
});
const BadgeType = builder.enumType("Badge", { values: ["RUNNING", "QUEUED", "IDLE"] as const });
const AssigneeLockType = builder.enumType("AssigneeLock", {
  values: ["ASSIGNEE_RUNNING", "ASSIGNEE_QUEUED", "OTHER_AGENT"] as const,
});

export const loadQueueReason = batched(({ core, viewer }, runs: readonly LiveRun[]) =>
  queueReasons(core, viewer.directory, runs),
);

export async function loadQueueText(context: Context, run: LiveRun): Promise<string | null> {
  const reason = await loadQueueReason(context, run);
  return reason ? `${queueTexts[reason]}.` : run.status === "QUEUED" ? "It is about to start." : null;
}

const RunStateType = builder.objectRef<RunState>("RunState").implement({
  fields: (t) => ({
    badge: t.expose("badge", { type: BadgeType, description: "What the assignee is doing on this task." }),
    queueReason: t.field({
      type: QueueReasonType,
      nullable: true,
      resolve: ({ queued }, _, context) => queued && loadQueueReason(context, queued),
    }),
    assigneeLock: t.expose("assigneeLock", { type: AssigneeLockType, nullable: true }),
    queueReasonText: t.string({
      nullable: true,
      resolve: ({ queued }, _, context) => queued && loadQueueText(context, queued),
    }),
    assigneeLockText: t.string({
      nullable: true,
      resolve: ({ assigneeLock }) => assigneeLock && `${lockTexts[assigneeLock]}.`,
    }),
    retryAt: t.expose("retryAt", {
      type: "DateTime",
      nullable: true,
      description: "When the assignee's failed attempt is retried. Until then the badge is IDLE.",
    }),
    runningAgents: t.field({
      type: [AgentType],
      description: "Whoever is running on this task now: its assignee, its reviewer, the Coach or any other.",
      resolve: (state, _, context) => state.runningAgentIds.map((id) => loadActor(context, id)),
    }),
    unclaimed: t.exposeBoolean("unclaimed", {
      description: "Nobody claimed the assignee's last run. It is offered again when the agent is back.",
    }),
  }),
});

builder.prismaObjectFields(TaskType, (t) => ({
  holdText: t.string({
    select: { hold: true, heldFromId: true },
    nullable: true,
    description: "The hold, and what releases it.",
    resolve: holdText,
  }),
  waitingOnText: t.string({
    select: { ...waitColumns, ...reviewerColumns, reviewEscalated: true, heldFromId: true, wakeFor: true },
    nullable: true,
    description: "`waitingOn` as a sentence.",
    resolve: (task, _, context) => withWaits(waitingOnText, task, context),
  }),
}));

builder.prismaObjectField(TaskType, "runState", (t) =>
  t.field({
    type: RunStateType,
    select: { assigneeId: true, hold: true, runs: liveRunSelection },
    resolve: (task) => runState(task, task.runs),
  }),
);

builder.subscriptionField("runState", (t) =>
  t.field({
    type: RunStateType,
    description: "The present state, then each change.",
    args: { task: t.arg.id({ required: true }) },
    subscribe: (_, { task }, caller) => watchRunState(caller, task),
    resolve: (state: RunState) => state,
  }),
);
