import {
  estimateTrial,
  mayReadTrials,
  setTrialShare,
  shareLeft,
  startTrial,
  stopTrial,
  type TrialEstimate,
  untriedRules,
} from "@dugout/core/trials";
import { builder } from "../builder.ts";
import { FileInput } from "../memory/file-input.ts";
import { LearnedRuleType } from "../memory/learned-rule.ts";
import { ProjectType } from "../projects/project.ts";
import { CaseType } from "./case.ts";
import { TrialType } from "./trial.ts";

const TrialArmInput = builder.inputType("TrialArmInput", {
  description:
    "The memory at `commit` (by default the head), changed by the other fields. Nothing is committed.",
  fields: (t) => ({
    commit: t.string(),
    files: t.field({ type: [FileInput] }),
    without: t.idList({ description: "Rules to leave out." }),
    model: t.string({ description: "For an admin of the project." }),
    credential: t.id({ description: "For a global admin." }),
  }),
});

const StartTrialInput = builder.inputType("StartTrialInput", {
  description: "Give the arms, or one of `rule`, `proposal`, `prune` and `bisect`.",
  fields: (t) => ({
    project: t.string({ required: true }),
    cases: t.idList({ description: "By default every case of an agent for whom the arms differ." }),
    agent: t.string({ description: "Only the cases of the agent with this handle." }),
    baseline: t.field({ type: TrialArmInput }),
    candidate: t.field({ type: TrialArmInput }),
    repeats: t.int({ description: "Of each case under each arm. 5 unless given, and at most 100." }),
    rule: t.id({ description: "Compares the memory without this rule and with it." }),
    proposal: t.id({ description: "Compares the memory as it is and as approving this would leave it." }),
    prune: t.boolean({
      description: "Looks for the rules that `agent` does not need, and proposes to remove them.",
    }),
    bisect: t.boolean({
      description:
        "Looks for the commit that broke the one case in `cases`, between the arms' commits if you give them.",
    }),
  }),
});

const TrialEstimateType = builder.objectRef<TrialEstimate>("TrialEstimate").implement({
  fields: (t) => ({
    title: t.exposeString("title"),
    cases: t.expose("cases", { type: [CaseType] }),
    repeats: t.exposeInt("repeats"),
    replays: t.exposeInt("replays", { description: "A search may need fewer." }),
    tokens: t.exposeFloat("tokens", {
      description: "Going by each case's earlier replays, or else by its run.",
    }),
    cost: t.exposeFloat("cost", {
      nullable: true,
      description: "In US dollars. Null for another model, or an unknown price.",
    }),
    tokensLeft: t.exposeFloat("tokensLeft", { description: "Of today's budget." }),
  }),
});

builder.queryField("trialEstimate", (t) =>
  t.field({
    type: TrialEstimateType,
    description: "What `startTrial` would do and spend with this input.",
    args: { input: t.arg({ type: StartTrialInput, required: true }) },
    resolve: (_, { input }, caller) => estimateTrial(caller, input),
  }),
);

builder.prismaObjectFields("Project", (t) => ({
  trialPercent: t.exposeInt("trialPercent", {
    description: "The share of the daily budget with which new rules are tried.",
  }),
  trialTokensLeft: t.float({
    description: "Of that share, today.",
    resolve: async (project, _, { core }) => Math.max(0, (await shareLeft(core, project)).tokens),
  }),
  untriedRules: t.field({
    type: [LearnedRuleType],
    description: "New rules that wait for their turn, for a case or for enough of the share.",
    resolve: (project, _, { core, viewer }) =>
      mayReadTrials(viewer, project.id) ? untriedRules(core, viewer.directory, project) : [],
  }),
}));

builder.mutationFields((t) => ({
  startTrial: t.field({
    type: TrialType,
    description: "Spends tokens of the project's budget. `trialEstimate` says how many.",
    args: { input: t.arg({ type: StartTrialInput, required: true }) },
    resolve: (_, { input }, caller) => startTrial(caller, input),
  }),
  stopTrial: t.field({
    type: TrialType,
    description: "Ends it with the verdict that its replays so far can bear.",
    args: { trial: t.arg.id({ required: true }) },
    resolve: (_, args, caller) => stopTrial(caller, args),
  }),
  setTrialShare: t.field({
    type: ProjectType,
    description:
      "Above 0, each rule that is written from now on is tried unasked, and withdrawn if it is WORSE.",
    args: { project: t.arg.string({ required: true }), percent: t.arg.int({ required: true }) },
    resolve: (_, args, caller) => setTrialShare(caller, args),
  }),
}));
