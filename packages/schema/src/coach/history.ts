import {
  commentsOf,
  estimateHistoryStudy,
  type LeftOut,
  leftOutOf,
  lessonsOfStudy,
  type PastComment,
  type StudyLesson,
  standingOf,
  startHistoryStudy,
  studyStatuses,
  submitHistoryStudy,
} from "@dugout/core/coach";
import { pageSize, type Row } from "@dugout/core/kernel";
import { builder } from "../builder.ts";
import { loadRun, optional } from "../loaders.ts";
import { loadProposal, ProposalType } from "../memory/proposal.ts";
import { RunType } from "../runs/run.ts";
import { BY_NAME } from "../workspaces/repository.ts";

const StatusType = builder.enumType("HistoryStudyStatus", { values: studyStatuses });

const PastCommentType = builder.objectRef<PastComment>("PastComment").implement({
  description: "What somebody with write access said in the review of a merged pull request.",
  fields: (t) => ({
    reference: t.exposeString("id", { description: "By which the Coach cites it. Unique within its study." }),
    pull: t.exposeInt("pull"),
    author: t.exposeString("login", { description: "Their name on the forge." }),
    url: t.exposeString("url", { nullable: true }),
    path: t.exposeString("path", { nullable: true }),
    body: t.exposeString("body", { description: "Cut at 1,000 characters." }),
  }),
});

const LeftOutType = builder.objectRef<LeftOut>("CommentsLeftOut").implement({
  fields: (t) => ({
    outsiders: t.exposeInt("outsiders", { description: "By people without write access." }),
    bots: t.exposeInt("bots"),
    ownWork: t.exposeInt("ownWork", { description: "By the author of the pull request." }),
    noRoom: t.exposeInt("noRoom", {
      description: "The briefing was full, and older pull requests were not read.",
    }),
  }),
});

const LessonType = builder.objectRef<StudyLesson & { comments: PastComment[] }>("HistoryLesson").implement({
  fields: (t) => ({
    text: t.exposeString("text", { description: "The rule as it was proposed." }),
    proposal: t.field({
      type: ProposalType,
      nullable: true,
      resolve: ({ proposalId }, _, context) => loadProposal(context, proposalId),
    }),
    comments: t.field({ type: [PastCommentType], resolve: ({ comments }) => comments }),
  }),
});

const StudyType = builder.objectRef<Row<"HistoryStudy">>("HistoryStudy").implement({
  description:
    "The review comments of a repository's recent merged pull requests, and the rules that the Coach proposes from them.",
  fields: (t) => ({
    id: t.exposeID("id"),
    repository: t.exposeString("repository"),
    pulls: t.exposeInt("pulls", { description: "How many merged pull requests were read." }),
    commentCount: t.int({ resolve: (study) => commentsOf(study).length }),
    comments: t.field({
      type: [PastCommentType],
      description: "All that the Coach is given.",
      resolve: commentsOf,
    }),
    leftOut: t.field({ type: LeftOutType, resolve: leftOutOf }),
    estimatedTokens: t.exposeInt("tokens"),
    estimatedCost: t.exposeFloat("cost", {
      nullable: true,
      description: "In US dollars. Null where the price of the Coach's model is not known.",
    }),
    status: t.field({
      type: StatusType,
      resolve: async (study, _, { core }) => (await standingOf(core, study)).status,
    }),
    run: t.field({
      type: RunType,
      nullable: true,
      description: "The latest. Null before it is started, and while the Coach is not connected.",
      resolve: async (study, _, context) =>
        optional(loadRun, context, (await standingOf(context.core, study)).runId),
    }),
    summary: t.exposeString("summary", { nullable: true }),
    lessons: t.field({
      type: [LessonType],
      resolve: (study) =>
        lessonsOfStudy(study).map((lesson) => ({
          ...lesson,
          comments: commentsOf(study).filter(({ id }) => lesson.commentIds.includes(id)),
        })),
    }),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
  }),
});

builder.prismaObjectField("Project", "historyStudies", (t) =>
  t.field({
    type: [StudyType],
    description: "The latest ones, newest first.",
    args: { last: t.arg.int({ defaultValue: 5 }) },
    resolve: (project, { last }, { core }) =>
      core.db.prisma.historyStudy.findMany({
        where: { projectId: project.id },
        orderBy: { id: "desc" },
        take: pageSize(last, 5),
      }),
  }),
);

const RuleInput = builder.inputType("HistoryRuleInput", {
  fields: (t) => ({
    agent: t.string({ description: "A handle. Without one, the whole roster." }),
    text: t.string({ required: true }),
    addsCheck: t.boolean({ required: true }),
    cost: t.string({ description: "What following it costs. Needed with `addsCheck`." }),
    distinctFrom: t.stringList({ description: "Paths that a refusal named as near copies." }),
    evidence: t.stringList({
      required: true,
      description: "Comments of the briefing, from two pull requests or more.",
    }),
  }),
});

builder.mutationFields((t) => ({
  estimateHistoryStudy: t.field({
    type: StudyType,
    description:
      "Gathers the review comments of recent merged pull requests, and says what a study would spend. It calls no model.",
    args: {
      project: t.arg.string({ required: true }),
      repository: t.arg.string(BY_NAME),
      pulls: t.arg.int({ description: "From 2 to 100. By default 50." }),
    },
    resolve: (_, args, caller) => estimateHistoryStudy(caller, args),
  }),
  startHistoryStudy: t.field({
    type: StudyType,
    description: "Has the Coach read the comments that were estimated.",
    args: { project: t.arg.string({ required: true }), study: t.arg.id({ required: true }) },
    resolve: (_, args, caller) => startHistoryStudy(caller, args),
  }),
  submitHistoryStudy: t.field({
    type: StudyType,
    description:
      "With the token of a HISTORY run, which it ends. Each of at most ten rules becomes a proposal.",
    args: { summary: t.arg.string({ required: true }), rules: t.arg({ type: [RuleInput], required: true }) },
    resolve: (_, args, caller) => submitHistoryStudy(caller, args),
  }),
}));
