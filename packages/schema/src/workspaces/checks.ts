import { repositoryIdOf } from "@dugout/core/board";
import { CheckState, MergeMethod } from "@dugout/core/enums";
import type { MergeRules } from "@dugout/core/kernel";
import {
  type Check,
  checksOf,
  defaultMergeRules,
  overrideChecks,
  rerunCheckCommand,
  setCheckCommand,
  updateMergeRules,
} from "@dugout/core/workspaces";
import { builder, type Context } from "../builder.ts";
import { loadActor, loadRow, optional, rowLoader } from "../loaders.ts";
import { ActorType } from "../people/actor.ts";
import { ProjectType } from "../projects/project.ts";
import { TaskType } from "../tasks/task.ts";
import { BranchType } from "./branch.ts";
import { BY_NAME, CodeRepositoryType } from "./repository.ts";

const CheckStateType = builder.enumType(CheckState, { name: "CheckState" });
const MergeMethodType = builder.enumType(MergeMethod, { name: "MergeMethod" });

const CheckType = builder.objectRef<Check & { own?: boolean }>("Check").implement({
  description:
    "A check of the forge's, the repository's check command, or the head's place in a merge queue.",
  fields: (t) => ({
    name: t.exposeString("name"),
    state: t.expose("state", { type: CheckStateType }),
    url: t.exposeString("url", { nullable: true }),
    summary: t.exposeString("summary", { nullable: true }),
    isCommand: t.boolean({ description: "Dugout runs it itself.", resolve: (check) => check.own === true }),
  }),
});

const [loadChecks, loadReviews, loadRules] = [
  rowLoader("BranchChecks"),
  rowLoader("ForgeReviews"),
  rowLoader("MergeRules"),
];

async function rulesOf(context: Context, repositoryId: string): Promise<MergeRules> {
  return (await loadRules(context, repositoryId)) ?? defaultMergeRules(repositoryId);
}

builder.objectFields(BranchType, (t) => ({
  checks: t.field({
    type: [CheckType],
    description: "Of the branch's present head.",
    resolve: async (branch, _, context) => {
      const row = await loadChecks(context, branch.id);
      if (row?.head !== branch.head) return [];
      const task = await loadRow(context, "Task", branch.id, { select: { status: true, unmerged: true } });
      return checksOf(row, task, await rulesOf(context, repositoryIdOf(branch)));
    },
  }),
  checkState: t.field({
    type: CheckStateType,
    nullable: true,
    description: "PENDING or FAILED while checks hold back its review and its merge, and otherwise null.",
    resolve: async (branch, _, context) =>
      (await loadRow(context, "Task", branch.id, { select: { checks: true } })).checks,
  }),
  checksProblem: t.string({
    nullable: true,
    description: "Why the forge could not be asked about them, with the fix.",
    resolve: async (branch, _, context) => (await loadChecks(context, branch.id))?.fault,
  }),
  checksOverriddenBy: t.field({
    type: ActorType,
    nullable: true,
    description: "Who has let the present head go on whatever its checks say.",
    resolve: async (branch, _, context) =>
      optional(loadActor, context, (await loadChecks(context, branch.id))?.overriddenById ?? null),
  }),
  changesRequestedBy: t.stringList({
    description: "The forge's names of those whose request for changes is open. No agent merges meanwhile.",
    resolve: async (branch, _, context) => (await loadReviews(context, branch.id))?.changesRequestedBy ?? [],
  }),
}));

builder.objectFields(CodeRepositoryType, (t) => ({
  checkCommand: t.string({
    nullable: true,
    resolve: async ({ id }, _, context) => (await rulesOf(context, id)).checkCommand,
  }),
  checkMinutes: t.int({
    description: "How long checks may be pending before a person is told.",
    resolve: async ({ id }, _, context) => (await rulesOf(context, id)).checkMinutes,
  }),
  mergeMethod: t.field({
    type: MergeMethodType,
    nullable: true,
    description: "Used where the base's rules allow it. Null leaves the choice to them.",
    resolve: async ({ id }, _, context) => (await rulesOf(context, id)).mergeMethod,
  }),
}));

builder.prismaObjectField("Project", "checkCommand", (t) =>
  t.string({
    nullable: true,
    description: "That of the main repository.",
    resolve: async ({ id }, _, context) => (await rulesOf(context, id)).checkCommand,
  }),
);

builder.mutationFields((t) => ({
  setCheckCommand: t.field({
    type: ProjectType,
    description: "A check that Dugout runs itself, in a sandbox, on each head that goes to review.",
    args: {
      project: t.arg.string({ required: true }),
      command: t.arg.string(),
      repository: t.arg.string(BY_NAME),
    },
    resolve: (_, args, caller) => setCheckCommand(caller, args),
  }),
  updateMergeRules: t.field({
    type: ProjectType,
    description: "What is absent stays, and null brings back the default.",
    args: {
      project: t.arg.string({ required: true }),
      checkMinutes: t.arg.int(),
      mergeMethod: t.arg({ type: MergeMethodType }),
      repository: t.arg.string(BY_NAME),
    },
    resolve: (_, args, caller) => updateMergeRules(caller, args),
  }),
  overrideChecks: t.field({
    type: TaskType,
    description:
      "A person lets the present head go on to review and merge. It is CONFLICT if that is not `head`.",
    args: { task: t.arg.id({ required: true }), head: t.arg.string() },
    resolve: (_, args, caller) => overrideChecks(caller, args),
  }),
  rerunCheckCommand: t.field({
    type: TaskType,
    description: "Runs the check command again on the present head.",
    args: { task: t.arg.id({ required: true }), head: t.arg.string() },
    resolve: (_, args, caller) => rerunCheckCommand(caller, args),
  }),
}));
