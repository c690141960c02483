import { repositoryIdOf } from "@dugout/core/board";
import { PullRequestState } from "@dugout/core/enums";
import type { Branch } from "@dugout/core/kernel";
import {
  approverOf,
  approveTask,
  branchDiff,
  type CodeDiff,
  type CodeFile,
  changedFileText,
  closePullRequest,
  commentsOnLines,
  labelsOf,
  lastLookOf,
  markBranchViewed,
  mayMerge,
  mergePullRequest,
  openPullRequest,
  viewsOf,
} from "@dugout/core/workspaces";
import { builder } from "../builder.ts";
import { inputFrom } from "../derived-inputs.ts";
import { batched, loadActor, loadRow, optional, rowLoader } from "../loaders.ts";
import { ActorType } from "../people/actor.ts";
import { TaskType } from "../tasks/task.ts";
import { CommentType } from "../threads/thread.ts";
import { loadRepository } from "./repository.ts";

const PullRequestStateType = builder.enumType(PullRequestState, { name: "PullRequestState" });
const CodeChangeType = builder.enumType("CodeChange", {
  values: ["ADDED", "MODIFIED", "DELETED", "RENAMED"] as const,
});

const PullRequestType = builder.objectRef<Branch>("PullRequest").implement({
  description: "On a plain remote it exists only in Dugout, and has no number or URL.",
  fields: (t) => ({
    state: t.field({ type: PullRequestStateType, resolve: (branch) => branch.pullState as PullRequestState }),
    number: t.exposeInt("pullNumber", { nullable: true }),
    url: t.exposeString("pullUrl", { nullable: true }),
  }),
});

const CodeFileType = builder.objectRef<CodeFile>("CodeFile").implement({
  fields: (t) => ({
    path: t.exposeString("path"),
    oldPath: t.exposeString("oldPath", { nullable: true }),
    change: t.expose("change", { type: CodeChangeType }),
    labels: t.stringList({
      description: "In words, what its lines do not show, such as `now executable` or `submodule`.",
      resolve: labelsOf,
    }),
    mode: t.exposeString("mode", {
      nullable: true,
      description: "Git's, such as 100755. Null where it is deleted.",
    }),
    oldMode: t.exposeString("oldMode", { nullable: true }),
    blob: t.exposeString("blob", { nullable: true, description: "Git's id of its new content." }),
    additions: t.exposeInt("additions"),
    deletions: t.exposeInt("deletions"),
    binary: t.exposeBoolean("binary"),
    patch: t.exposeString("patch", {
      nullable: true,
      description:
        "Unified hunks, from the first `@@`. Null where the file is binary or the patch too large.",
    }),
  }),
});

const CodeDiffType = builder.objectRef<CodeDiff>("CodeDiff").implement({
  fields: (t) => ({
    files: t.expose("files", { type: [CodeFileType] }),
    truncated: t.exposeBoolean("truncated", {
      description: "Some files or patches are left out for their size.",
    }),
  }),
});

const loadView = batched(viewsOf);
const loadCommentsOnLines = batched(({ core }, taskIds: readonly string[]) => commentsOnLines(core, taskIds));
const AT_HEAD = { description: "A head that the branch has had. By default it is the present one." };

export const BranchType = builder.objectRef<Branch>("Branch").implement({
  fields: (t) => ({
    name: t.exposeString("name"),
    base: t.exposeString("base", { description: "The branch that it merges into." }),
    head: t.exposeString("head"),
    unmergedCommits: t.int({ resolve: (branch) => (branch.deleted ? 0 : branch.ahead) }),
    unpushed: t.exposeBoolean("unpushed", { description: "The remote has not taken the newest commits." }),
    deleted: t.exposeBoolean("deleted"),
    problem: t.exposeString("problem", { nullable: true, description: "The last fault, with its fix." }),
    pullRequest: t.field({
      type: PullRequestType,
      nullable: true,
      resolve: (branch) => (branch.pullState ? branch : null),
    }),
    approvedBy: t.field({
      type: ActorType,
      nullable: true,
      description: "Who has approved the present head. A new head has no approval.",
      resolve: (branch, _, context) => optional(loadActor, context, approverOf(branch)),
    }),
    viewedHead: t.string({
      nullable: true,
      description: "The head that the viewer last looked at.",
      resolve: async (branch, _, context) => (await loadView(context, branch.id))?.head,
    }),
    lastLook: t.string({
      nullable: true,
      description:
        "The newest head besides the present one that the viewer has looked at, for `diff(since:)`.",
      resolve: async (branch, _, context) => lastLookOf(branch, await loadView(context, branch.id)),
    }),
    comments: t.field({
      type: [CommentType],
      description: "The task's newest 200 comments that have `lines`, oldest first.",
      resolve: (branch, _, context) => loadCommentsOnLines(context, branch.id),
    }),
    fileText: t.string({
      nullable: true,
      description: "The whole of a text file that the branch changes, up to 2 MB. Null for any other.",
      args: { path: t.arg.string({ required: true }), head: t.arg.string(AT_HEAD) },
      resolve: (branch, view, { core }) => changedFileText(core, branch, view),
    }),
    strayWork: t.string({
      nullable: true,
      description: "In words, the work in the task's checkout that is not on this branch.",
      resolve: async (branch, _, context) =>
        (await loadRow(context, "Task", branch.id, { select: { strayWork: true } })).strayWork,
    }),
    canMerge: t.boolean({
      description: "There is something to merge, no check holds it back, and the viewer may merge it.",
      resolve: async (branch, _, context) => {
        const ready = branch.ahead > 0 && !branch.deleted && !branch.unpushed;
        const repository = ready && (await loadRepository(context, repositoryIdOf(branch)));
        if (!repository || !mayMerge(context.viewer, repository, branch)) return false;
        return !(await loadRow(context, "Task", branch.id, { select: { checks: true } })).checks;
      },
    }),
    diff: t.field({
      type: CodeDiffType,
      description: "What the branch changes; after a merge, what it changed.",
      args: {
        before: t.arg.id({ description: "An entry of the task's thread: the changes as they stood then." }),
        after: t.arg.id({ description: "An entry of the task's thread: only what was changed since." }),
        since: t.arg.string({ description: "A head that the branch has had: only what was changed since." }),
        head: t.arg.string(AT_HEAD),
        path: t.arg.string({ description: "Only this file, whose patch may then be ten times as large." }),
      },
      resolve: (branch, moment, { core }) => branchDiff(core, branch, moment),
    }),
  }),
});

const loadBranch = rowLoader("Branch");

builder.prismaObjectField(TaskType, "branch", (t) =>
  t.field({
    type: BranchType,
    nullable: true,
    description: "Null until an agent has worked on the task in the project's code repository.",
    resolve: (task, _, context) => loadBranch(context, task.id),
  }),
);

const ApproveTaskInput = inputFrom("ApproveTaskInput", approveTask.input);

builder.mutationFields((t) => ({
  approveTask: t.field({
    type: TaskType,
    description:
      "A person's approval: merges the task's unmerged commits, posts the comment, and makes the task DONE.",
    args: { input: t.arg({ type: ApproveTaskInput, required: true }) },
    resolve: (_, { input }, caller) => approveTask(caller, input),
  }),
  markBranchViewed: t.field({
    type: TaskType,
    description: "Records the head whose diff the caller has read.",
    args: { task: t.arg.id({ required: true }), head: t.arg.string({ required: true }) },
    resolve: (_, args, caller) => markBranchViewed(caller, args),
  }),
  openPullRequest: t.field({
    type: TaskType,
    description: "From the branch `dugout/<key>`. Where one is open, this changes its title and body.",
    args: { task: t.arg.id({ required: true }), title: t.arg.string(), body: t.arg.string() },
    resolve: (_, args, caller) => openPullRequest(caller, args),
  }),
  mergePullRequest: t.field({
    type: TaskType,
    description:
      "Opens one first where none is open. It is CONFLICT if the branch has moved on from `head`, by default the caller's `viewedHead`. Where a person must merge, an agent's call asks one, and the task waits on MERGE.",
    args: { task: t.arg.id({ required: true }), head: t.arg.string() },
    resolve: (_, args, caller) => mergePullRequest(caller, args),
  }),
  closePullRequest: t.field({
    type: TaskType,
    description: "With `deleteBranch`, it also deletes the branch, whether or not a pull request is open.",
    args: { task: t.arg.id({ required: true }), deleteBranch: t.arg.boolean() },
    resolve: (_, args, caller) => closePullRequest(caller, args),
  }),
}));
