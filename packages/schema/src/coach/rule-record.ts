import {
  bringBackRule,
  type CoachingWeek,
  caughtOn,
  coachingWeeks,
  lessonsIn,
  missedOn,
  openMisses,
  partnersIn,
  type RejectedRule,
  rejectedRules,
  rejections,
  rejectionsOf,
  ruleRecordsOf,
  runsWithRule,
} from "@dugout/core/coach";
import { may } from "@dugout/core/kernel";
import { headOf, placeOf, visibleProjectAt } from "@dugout/core/memory";
import { AgentType } from "../agents/agent.ts";
import { builder } from "../builder.ts";
import { forwardArgs } from "../connections.ts";
import { batched, loadActor, loadTask, optional } from "../loaders.ts";
import { CommitType, loadCommit } from "../memory/commit.ts";
import { LearnedRuleType } from "../memory/learned-rule.ts";
import { MemoryChangeType } from "../memory/memory-mutations.ts";
import { loadProposal, ProposalType } from "../memory/proposal.ts";
import { ActorType } from "../people/actor.ts";
import { RunConnection } from "../runs/run.ts";
import { TaskType } from "../tasks/task.ts";
import { EvidenceType, loadEvidence, visible } from "./review.ts";

const loadRecord = batched(({ core }, paths: readonly string[]) => ruleRecordsOf(core, paths));

const loadPartners = batched(async ({ core, viewer: { directory } }, projectIds: readonly string[]) => {
  const head = await headOf(core);
  return Promise.all(projectIds.map((id) => partnersIn(core, directory, head, directory.project(id))));
});

builder.objectFields(LearnedRuleType, (t) => ({
  catches: t.int({
    description: "The number of tasks on which the Coach credited it, or a rule that was merged into it.",
    resolve: async ({ id }, _, context) => caughtOn(await loadRecord(context, id)).length,
  }),
  caughtOn: t.field({
    type: [TaskType],
    resolve: async ({ id }, _, context) =>
      visible(
        context,
        caughtOn(await loadRecord(context, id)).map((taskId) => loadTask(context, taskId)),
      ),
  }),
  misses: t.int({
    description: "The number of tasks on which it was ignored, in any of its wordings.",
    resolve: async ({ id }, _, context) => missedOn(await loadRecord(context, id)).length,
  }),
  missedOn: t.field({
    type: [TaskType],
    resolve: async ({ id }, _, context) =>
      visible(
        context,
        missedOn(await loadRecord(context, id)).map((taskId) => loadTask(context, taskId)),
      ),
  }),
  needsRewording: t.boolean({
    description: "It was ignored as it reads now, so the Coach's briefings ask for a new wording.",
    resolve: async (rule, _, context) => openMisses(await loadRecord(context, rule.id), rule).length > 0,
  }),
  judgedWith: t.field({
    type: [LearnedRuleType],
    description:
      "The rules that other agents got from the same mistake. They are marked together or not at all.",
    resolve: async ({ id }, _, context) =>
      (await loadPartners(context, visibleProjectAt(context.viewer, id).id)).get(id) ?? [],
  }),
  agent: t.field({
    type: AgentType,
    nullable: true,
    description: "Null for a rule of the whole roster.",
    resolve: ({ id }, _, { viewer }) => {
      const { handle } = placeOf(id);
      return handle ? viewer.directory.rosterAgent(visibleProjectAt(viewer, id), handle) : null;
    },
  }),
  evidence: t.field({
    type: [EvidenceType],
    resolve: async ({ id }, _, context) => loadEvidence(context, lessonsIn(await loadRecord(context, id))),
  }),
  runs: t.field({
    type: RunConnection,
    description: "The runs whose prompt held it, newest first.",
    args: forwardArgs,
    resolve: ({ id }, args, caller) => runsWithRule(caller, id, args),
  }),
}));

const RejectionType = builder.enumType("Rejection", { values: rejections });

const RejectedRuleType = builder.objectRef<RejectedRule>("RejectedRule").implement({
  description: "A rule that the Coach may not write again until a person brings it back.",
  fields: (t) => ({
    id: t.exposeID("id", {
      description:
        "The path that it had or would have had, under its agent's present handle. Two wordings of a rule share one.",
    }),
    text: t.exposeString("text"),
    retiredAgent: t.field({
      type: AgentType,
      nullable: true,
      description: "Its agent, if that is retired. Another may have the handle now.",
      resolve: ({ retiredAgentId }, _, context) => optional(loadActor, context, retiredAgentId),
    }),
    how: t.expose("how", { type: RejectionType }),
    by: t.field({ type: ActorType, resolve: ({ byId }, _, context) => loadActor(context, byId) }),
    at: t.expose("at", { type: "DateTime" }),
    commit: t.field({
      type: CommitType,
      nullable: true,
      description: "The commit that took it out. Reverting that brings it back.",
      resolve: ({ commitOid }, _, context) => optional(loadCommit, context, commitOid),
    }),
    proposal: t.field({
      type: ProposalType,
      nullable: true,
      resolve: ({ proposalId }, _, context) => optional(loadProposal, context, proposalId),
    }),
  }),
});

builder.prismaObjectField("Project", "rejectedRules", (t) =>
  t.field({
    type: [RejectedRuleType],
    description: "Newest first.",
    resolve: (project, _, { core }) => rejectedRules(core, project),
  }),
);

const loadRejection = batched(rejectionsOf);

builder.prismaObjectField("ReviewChange", "rejection", (t) =>
  t.field({
    type: RejectedRuleType,
    nullable: true,
    description:
      "Where a person has declined, reverted or removed the text that it wrote, and not brought it back.",
    resolve: (change, _, context) => loadRejection(context, change),
  }),
);

builder.mutationField("bringBackRule", (t) =>
  t.field({
    type: MemoryChangeType,
    description:
      "Writes a rejected rule again, with its cost, its sources and its evidence. Give its `id` and its `text`.",
    args: { rule: t.arg.id({ required: true }), text: t.arg.string({ required: true }) },
    resolve: (_, args, caller) => bringBackRule(caller, args),
  }),
);

const CoachingWeekType = builder.objectRef<CoachingWeek>("CoachingWeek").implement({
  fields: (t) => ({
    start: t.expose("start", {
      type: "DateTime",
      description: "Monday's first moment in the project's time zone.",
    }),
    finished: t.exposeInt("finished", { description: "How often a task of the agent's became DONE." }),
    sentBack: t.exposeInt("sentBack", { description: "How often one went back from review, or from DONE." }),
    ruleCommits: t.expose("ruleCommits", {
      type: [CommitType],
      description: "Of its own rules and the roster's.",
    }),
  }),
});

builder.objectField(AgentType, "coaching", (t) =>
  t.field({
    type: [CoachingWeekType],
    nullable: true,
    description: "Week by week up to this one, oldest first.",
    args: { weeks: t.arg.int({ defaultValue: 12 }) },
    resolve: (agent, { weeks }, caller) =>
      may(caller.viewer, "read", agent.projectId as string)
        ? coachingWeeks(caller, agent, weeks ?? 12)
        : null,
  }),
);
