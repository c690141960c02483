import { may, type Trial } from "@dugout/core/kernel";
import {
  armName,
  type CaseResult,
  changesBetween,
  compare,
  comparePart,
  findTrial,
  isLive,
  listTrials,
  progressOf,
  proofsOf,
  type RuleProof,
  resultsByCase,
  setupOf,
  spentOn,
  statusOf,
  tally,
  waitingOn,
  watchTrials,
} from "@dugout/core/trials";
import { AgentType } from "../agents/agent.ts";
import { builder } from "../builder.ts";
import { connection, forwardArgs } from "../connections.ts";
import { InboxItemType } from "../inbox/inbox.ts";
import { batched, loadActor, optional, rowLoader } from "../loaders.ts";
import { CommitType, loadCommit } from "../memory/commit.ts";
import { FileDiffType } from "../memory/file-diff.ts";
import { LearnedRuleType } from "../memory/learned-rule.ts";
import { loadProposal, ProposalType } from "../memory/proposal.ts";
import { ActorType } from "../people/actor.ts";
import { ProjectType } from "../projects/project.ts";
import { CaseType, loadCases } from "./case.ts";
import { ReplayType } from "./replay.ts";
import { ComparisonType, TrialArmType, TrialVerdictType } from "./trial-results.ts";

const loadTrial = rowLoader("Trial");
const loadReplay = rowLoader("Replay");
const loadProgress = batched(({ core }, trials: readonly Trial[]) => progressOf(core, trials));
const loadProof = batched(proofsOf);

const TrialKindType = builder.enumType("TrialKind", {
  values: {
    CHANGE: { description: "Any two setups, such as the memory without an edit and with it." },
    RULE: { description: "The memory without one of its rules, and with it." },
    PROPOSAL: { description: "The memory as it is, and as a proposal would leave it." },
    MODEL: { description: "The same memory under another model or credential." },
    PRUNE: { description: "A search for the rules that an agent does not need." },
    BISECT: { description: "A search for the commit that broke a case." },
  },
  description: "PRUNE and BISECT are searches, which run one trial after another as their `steps`.",
});
const TrialStatusType = builder.enumType("TrialStatus", {
  values: {
    RUNNING: { description: "Some of its replays are queued or running." },
    FINISHED: { description: "All of its replays have ended." },
    STOPPED: {
      description: "A person stopped it, or it spent the share for trials. It has a verdict all the same.",
    },
  },
});

const CaseResultType = builder.objectRef<CaseResult & { projectId: string }>("TrialCase").implement({
  fields: (t) => ({
    path: t.exposeString("caseId"),
    case: t.field({
      type: CaseType,
      nullable: true,
      description: "Null once it has been deleted.",
      resolve: async ({ projectId, caseId }, _, context) =>
        (await loadCases(context, projectId)).find(({ id }) => id === caseId),
    }),
    taught: t.exposeBoolean("taught", { description: "It taught a rule in which the arms differ." }),
    baseline: t.expose("baseline", { type: TrialArmType }),
    candidate: t.expose("candidate", { type: TrialArmType }),
    verdict: t.expose("verdict", {
      type: TrialVerdictType,
      description: "Of this case alone, by a measure that is stricter the more cases vary.",
    }),
    replays: t.field({
      type: [ReplayType],
      description: "Of both arms, round by round.",
      resolve: ({ attempts }, _, context) => attempts.map(({ id }) => loadReplay(context, id)),
    }),
  }),
});

export const TrialType = builder.objectRef<Trial>("Trial");

TrialType.implement({
  description:
    "Cases replayed under a baseline and a candidate. A search shows the counts of its latest step.",
  fields: (t) => ({
    id: t.exposeID("id"),
    project: t.field({
      type: ProjectType,
      resolve: ({ projectId }, _, { viewer }) => viewer.directory.project(projectId),
    }),
    kind: t.expose("kind", { type: TrialKindType }),
    title: t.exposeString("title"),
    status: t.field({ type: TrialStatusType, resolve: statusOf }),
    verdict: t.expose("verdict", {
      type: TrialVerdictType,
      nullable: true,
      description: "Null until it has ended.",
    }),
    summary: t.exposeString("summary", {
      nullable: true,
      description: "Its outcome in words, once it has ended.",
    }),
    waitingOn: t.string({
      nullable: true,
      description: "Why it is not getting on.",
      resolve: async (trial, _, context) =>
        waitingOn(context.viewer.directory, trial, await loadProgress(context, trial)),
    }),
    startedBy: t.field({
      type: ActorType,
      nullable: true,
      description: "Null where the project's share for trials started it.",
      resolve: ({ starterId }, _, context) => optional(loadActor, context, starterId),
    }),
    agent: t.field({
      type: AgentType,
      nullable: true,
      resolve: ({ agentId }, _, context) => optional(loadActor, context, agentId),
    }),
    rule: t.exposeID("rulePath", { nullable: true }),
    proposal: t.field({
      type: ProposalType,
      nullable: true,
      description: "The one that it tries, or that a PRUNE made.",
      resolve: ({ proposalId }, _, context) => optional(loadProposal, context, proposalId),
    }),
    commit: t.field({
      type: CommitType,
      nullable: true,
      description: "The one that a BISECT found, or that withdrew the rule.",
      resolve: ({ commitOid }, _, context) => optional(loadCommit, context, commitOid),
    }),
    repeats: t.exposeInt("repeats"),
    baselineName: t.string({
      resolve: async (trial, _, context) => armName((await loadProgress(context, trial)).shown, "BASELINE"),
    }),
    candidateName: t.string({
      resolve: async (trial, _, context) => armName((await loadProgress(context, trial)).shown, "CANDIDATE"),
    }),
    baseline: t.field({
      type: TrialArmType,
      resolve: async (trial, _, context) => tally((await loadProgress(context, trial)).attempts, "BASELINE"),
    }),
    candidate: t.field({
      type: TrialArmType,
      resolve: async (trial, _, context) => tally((await loadProgress(context, trial)).attempts, "CANDIDATE"),
    }),
    overall: t.field({
      type: ComparisonType,
      resolve: async (trial, _, context) => compare((await loadProgress(context, trial)).attempts),
    }),
    taught: t.field({
      type: ComparisonType,
      nullable: true,
      description: "On the cases that taught a rule in which the arms differ.",
      resolve: async (trial, _, context) =>
        comparePart(trial, (await loadProgress(context, trial)).attempts, true),
    }),
    others: t.field({
      type: ComparisonType,
      nullable: true,
      description: "On the other cases. Only these say that a rule generalises.",
      resolve: async (trial, _, context) =>
        comparePart(trial, (await loadProgress(context, trial)).attempts, false),
    }),
    cases: t.field({
      type: [CaseResultType],
      args: { only: t.arg.id({ description: "One case." }) },
      resolve: async (trial, { only }, context) =>
        resultsByCase(trial, (await loadProgress(context, trial)).attempts)
          .filter(({ caseId }) => only == null || caseId === only)
          .map((result) => ({ ...result, projectId: trial.projectId })),
    }),
    changes: t.field({
      type: [FileDiffType],
      description: "From the baseline's files to the candidate's.",
      resolve: (trial, _, { core, viewer }) =>
        changesBetween(
          core,
          viewer.directory.project(trial.projectId),
          setupOf(trial, "BASELINE"),
          setupOf(trial, "CANDIDATE"),
        ),
    }),
    replayCount: t.int({
      description: "A search queues more with each step.",
      resolve: async (trial, _, context) => (await loadProgress(context, trial)).all.length,
    }),
    replaysLeft: t.int({
      resolve: async (trial, _, context) => (await loadProgress(context, trial)).all.filter(isLive).length,
    }),
    estimatedTokens: t.exposeFloat("estimate", {
      description: "0 for a step, whose search has the estimate.",
    }),
    tokens: t.float({
      description: "Of both arms and the judge.",
      resolve: async (trial, _, context) => spentOn((await loadProgress(context, trial)).all).tokens,
    }),
    cost: t.float({
      nullable: true,
      description: "In US dollars, where the price is known.",
      resolve: async (trial, _, context) => spentOn((await loadProgress(context, trial)).all).cost,
    }),
    steps: t.field({
      type: [TrialType],
      resolve: async (trial, _, context) => (await loadProgress(context, trial)).steps,
    }),
    search: t.field({
      type: TrialType,
      nullable: true,
      description: "The search of which it is a step.",
      resolve: ({ parentId }, _, context) => optional(loadTrial, context, parentId),
    }),
    createdAt: t.expose("createdAt", { type: "DateTime" }),
    endedAt: t.expose("endedAt", { type: "DateTime", nullable: true }),
    viewerCanStop: t.boolean({
      resolve: ({ endedAt, projectId }, _, { viewer }) => !endedAt && may(viewer, "steer", projectId),
    }),
  }),
});

const TrialConnection = connection("Trial", TrialType);

const RuleProofType = builder.objectRef<RuleProof>("RuleProof").implement({
  fields: (t) => ({
    trial: t.expose("trial", { type: TrialType }),
    stale: t.exposeStringList("stale", {
      description: "What has changed since, a sentence each. Empty while the result holds.",
    }),
  }),
});

builder.objectField(LearnedRuleType, "proof", (t) =>
  t.field({
    type: RuleProofType,
    nullable: true,
    description: "Its latest trial.",
    resolve: (rule, _, context) => loadProof(context, rule),
  }),
);

builder.prismaObjectField("Project", "trials", (t) =>
  t.field({
    type: TrialConnection,
    description: "Newest first, without the steps of searches. Agents get none.",
    args: { ...forwardArgs, case: t.arg.id(), proposal: t.arg.id() },
    resolve: (project, args, caller) => listTrials(caller, project, args),
  }),
);

builder.prismaObjectField(InboxItemType, "trial", (t) =>
  t.field({
    select: { kind: true, subjectId: true, taskId: true },
    type: TrialType,
    nullable: true,
    description: "The trial that withdrew a rule.",
    resolve: ({ kind, subjectId, taskId }, _, context) =>
      kind === "PROBLEM" && !taskId ? loadTrial(context, subjectId) : null,
  }),
);

builder.queryField("trial", (t) =>
  t.field({
    type: TrialType,
    args: { id: t.arg.id({ required: true }) },
    resolve: (_, { id }, caller) => findTrial(caller, id),
  }),
);

builder.subscriptionField("trialProgress", (t) =>
  t.field({
    type: [TrialType],
    description:
      "The project's running trials and any that have just ended: at once, and then whenever a replay moves on.",
    args: { project: t.arg.string({ required: true }) },
    subscribe: (_, { project }, caller) => watchTrials(caller, project),
    resolve: (trials: Trial[]) => trials,
  }),
);
