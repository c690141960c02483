import {
  findingsAnswered,
  judgingOf,
  retrospectiveStatuses,
  runRetrospective,
  submitRetrospective,
} from "@dugout/core/coach";
import { SignalKind } from "@dugout/core/enums";
import { MAX_PAGE, pageSize, type Signal } from "@dugout/core/kernel";
import { builder } from "../builder.ts";
import { batched, loadEntry, loadTask, optional, rowLoader } from "../loaders.ts";
import { ProjectType } from "../projects/project.ts";
import { RunType } from "../runs/run.ts";
import { TaskType } from "../tasks/task.ts";
import { CommentType } from "../threads/thread.ts";

const loadRetrospective = rowLoader("Retrospective");
const loadJudging = batched(({ core }, ids: readonly string[]) => judgingOf(core, ids));

const loadAnswered = batched(({ core }, findings: readonly Signal[]) => findingsAnswered(core, findings));

const SignalKindType = builder.enumType(SignalKind, { name: "SignalKind" });
const RetrospectiveStatusType = builder.enumType("RetrospectiveStatus", {
  description:
    "QUIET had no signal. UNJUDGED had some, and its run failed, was stopped or gave way to a newer one.",
  values: retrospectiveStatuses,
});

const SignalType = builder.prismaObject("Signal", {
  fields: (t) => ({
    id: t.exposeID("id"),
    kind: t.expose("kind", { type: SignalKindType }),
    task: t.field({
      type: TaskType,
      resolve: (signal, _, context, info) => loadTask(context, signal.taskId, info),
    }),
    tasks: t.field({
      type: [TaskType],
      description: "Its task, then the look-alikes or the other tasks that made the documents.",
      resolve: ({ taskIds }, _, context) => taskIds.slice(0, MAX_PAGE).map((id) => loadTask(context, id)),
    }),
    documents: t.exposeStringList("paths", { description: "The paths of some of the unread ones." }),
    value: t.exposeFloat("value"),
    figure: t.exposeString("figure", { description: "In words: 24 runs since Monday 7 January." }),
  }),
});

const FindingType = builder.prismaObject("Signal", {
  variant: "Finding",
  fields: (t) => ({
    signal: t.variant(SignalType),
    answered: t.boolean({
      description: "An admin has replied to it, or has pressed Run now.",
      resolve: (signal, _, context) => loadAnswered(context, signal),
    }),
    comment: t.field({
      type: CommentType,
      resolve: (signal, _, context, info) => loadEntry(context, signal.commentId as string, info),
    }),
  }),
});

const RetrospectiveType = builder.prismaObject("Retrospective", {
  fields: (t) => ({
    id: t.exposeID("id"),
    project: t.field({
      type: ProjectType,
      resolve: ({ projectId }, _, { viewer }) => viewer.directory.project(projectId),
    }),
    from: t.expose("from", { type: "DateTime" }),
    to: t.expose("to", { type: "DateTime" }),
    status: t.field({
      type: RetrospectiveStatusType,
      resolve: async ({ id }, _, context) => (await loadJudging(context, id)).status,
    }),
    run: t.field({
      type: RunType,
      nullable: true,
      description:
        "The latest. Null where there was no signal to judge, and while the Coach is not connected.",
      resolve: async ({ id }, _, context) => (await loadJudging(context, id)).run,
    }),
    summary: t.exposeString("summary", { nullable: true }),
    signals: t.relation("signals", { query: { orderBy: { id: "asc" } } }),
    findings: t.relation("signals", {
      type: FindingType,
      description: "The most harmful first.",
      query: { where: { commentId: { not: null } }, orderBy: { commentId: "asc" } },
    }),
  }),
});

builder.prismaObjectField("Project", "retrospectives", (t) =>
  t.prismaField({
    type: [RetrospectiveType],
    description: "The latest ones, newest first.",
    args: { last: t.arg.int({ defaultValue: 10 }) },
    resolve: (query, project, { last }, { core }) =>
      core.db.prisma.retrospective.findMany({
        ...query,
        where: { projectId: project.id },
        orderBy: { id: "desc" },
        take: pageSize(last, 10),
      }),
  }),
);

builder.prismaObjectField(RunType, "retrospective", (t) =>
  t.field({
    select: { retrospectiveId: true },
    type: RetrospectiveType,
    nullable: true,
    resolve: (run, _, context) => optional(loadRetrospective, context, run.retrospectiveId),
  }),
);

const FindingInput = builder.inputType("FindingInput", {
  fields: (t) => ({ signal: t.id({ required: true }), body: t.string({ required: true }) }),
});

builder.mutationFields((t) => ({
  runRetrospective: t.field({
    type: RetrospectiveType,
    nullable: true,
    description: "Does now what the schedule does. Null where nobody worked in the project.",
    args: { project: t.arg.string({ required: true }) },
    resolve: (_, args, caller) => runRetrospective(caller, args),
  }),
  submitRetrospective: t.field({
    type: RetrospectiveType,
    description:
      "With the token of a retrospective run, which it ends. At most `limits.findings` findings, the most harmful first.",
    args: {
      summary: t.arg.string({ required: true }),
      findings: t.arg({ type: [FindingInput], required: true }),
    },
    resolve: (_, args, caller) => submitRetrospective(caller, args),
  }),
}));
